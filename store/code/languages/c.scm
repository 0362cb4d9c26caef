; C, and what C++ has in common with it. A `@name` is a whole declarator, in which c.py finds the name.

(comment) @comment

[(compound_statement) (for_statement)] @block
(function_declarator declarator: (parenthesized_declarator (pointer_declarator))) @function
(abstract_function_declarator) @function
(parameter_declaration declarator: (function_declarator) @function)

(struct_specifier name: (_)? @name body: (_) @body) @definition.class
(union_specifier name: (_) @name body: (_) @body) @definition.class
(enum_specifier name: (_) @name @definition.enum body: (_) @body) @extent
(type_definition type: [(struct_specifier !name) (union_specifier !name)] @definition.class declarator: (type_identifier) @name) @extent
(type_definition type: [(primitive_type) (sized_type_specifier) (type_identifier) (enum_specifier !name)] @value
  declarator: (_) @name @definition.type) @extent
(type_definition type: (_ name: (_) @_tag) @value declarator: (_) @name @definition.type (#not-eq? @_tag @name))

(declaration type: (_) @type declarator: (_) @target) @variable
(field_declaration type: (_) @type declarator: (_) @target) @variable
(enumerator name: (_) @target) @variable
(preproc_def name: (_) @target value: (_)) @variable
(preproc_function_def name: (_) @name value: (_)? @body) @definition.function

(function_definition type: (_)? @type declarator: (_) @name body: (_)? @body) @definition.function
(declaration declarator: [
  (function_declarator declarator: (identifier))
  (_ (function_declarator declarator: (identifier)))
  (_ (_ (function_declarator declarator: (identifier))))] @name @signature) @definition.function
(compound_statement (declaration) @local)
(compound_statement (declaration declarator: (function_declarator) @function))
(_ (storage_class_specifier "static") @static @local_only) @detail

(parameter_list (parameter_declaration type: (_) @type declarator: (_)? @target) @parameter (#not-eq? @parameter "void"))
(preproc_params [(identifier) @target "..." @rest] @parameter)

;; uses
(preproc_include path: (_) @module @wildcard) @import
(declaration declarator: (init_declarator value: (_) @value)) @detail

(call_expression) @call
[(preproc_def) (preproc_function_def)] @implied
[(field_expression) (type_identifier) (field_designator)] @reference
(expression/identifier) @reference
