// The packaged vis-network registers itself with a module loader. This is as much of one as it needs.
const vis = {};
const require = { defined: () => false };
const define = (name, needs, factory) => factory(vis);
