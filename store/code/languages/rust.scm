[(line_comment) (block_comment)] @comment

[(block) (impl_item) (for_expression) (if_expression) (while_expression) (match_arm)] @block
(closure_expression return_type: (_)? @type body: (_) @body) @function
(function_type return_type: (_)? @type) @function

(mod_item name: (_) @name body: (_) @body) @definition.namespace
(struct_item name: (_) @name (field_declaration_list)? @body) @definition.class
(union_item name: (_) @name body: (_) @body) @definition.class
(enum_item name: (_) @name body: (_) @body) @definition.enum
(trait_item name: (_) @name body: (_) @body) @definition.interface
(type_item name: (_) @name type: (_) @value) @definition.type
(associated_type name: (_) @name bounds: (_)? @value) @definition.type
(macro_definition name: (_) @name @public "{"? @body) @definition.function
(function_item name: (_) @name @rebinds return_type: (_)? @type body: (_) @body) @definition.function
(function_signature_item name: (_) @name return_type: (_)? @type) @definition.function

(const_item name: (_) @target type: (_) @type) @variable
(static_item name: (_) @target type: (_) @type) @variable
(struct_item body: (_ (field_declaration name: (_) @target type: (_) @type) @variable))
(enum_item name: (_) @type body: (_ (enum_variant name: (_) @target @property) @variable))

(impl_item type: (_) @owner body: (_ [(function_item) (type_item)] @detail))
(impl_item type: (_) @owner body: (_ (const_item name: (_) @name) @definition.method @property))
(impl_item trait: (_) @implements body: (_ (function_item) @detail @public))

(parameter pattern: (_) @target type: (_) @type) @parameter
(parameter pattern: "_" type: (_) @type) @parameter
(parameter pattern: (self) @receiver) @detail
(self_parameter) @receiver @parameter
(closure_parameters "_" @target @parameter)
(closure_parameters [(identifier) (tuple_pattern) (reference_pattern) (mut_pattern) (struct_pattern)] @target @parameter)
(function_type parameters: (parameters (_type) @type @parameter))

(_ (visibility_modifier) @public) @detail
((attribute_item)+ @decorator . [(function_item) (struct_item) (enum_item) (trait_item) (mod_item)] @detail)

;; uses
(type_parameter name: (_) @name bounds: (_)? @type) @generic
(where_predicate left: (type_identifier) @name bounds: (_) @type) @generic
(impl_item trait: (_) @function @type @as.base type: (_) @owner)

(mod_item name: (_) @alias !body) @import
(extern_crate_declaration name: (_) @alias @module) @import
(extern_crate_declaration alias: (_) @alias) @import
(use_declaration argument: [(identifier) (scoped_identifier)] @alias @import)
(use_list [(identifier) (scoped_identifier) (self)] @alias @import)
(use_as_clause path: (_) @import alias: (_) @alias)
(use_wildcard) @wildcard @import

(let_declaration pattern: (_) @target type: (_)? @type value: (_)? @value) @local
(expression_statement (assignment_expression left: (identifier) @target) @value @assignment)
(let_condition pattern: (_) @target value: (_) @value) @local
(for_expression pattern: (_) @target @local value: (_) @item body: (_) @body)
(match_expression value: (_) @value body: (_ (match_arm pattern: (match_pattern . (_) @target @local))))

(trait_item bounds: (trait_bounds [(type_identifier) (scoped_type_identifier) (generic_type)] @base))
(closure_expression body: (_) @return)

[(call_expression) (struct_expression) (macro_invocation)] @call
[(call_expression) (binary_expression) (compound_assignment_expr) (unary_expression) (index_expression) (try_expression)
 (let_declaration) (for_expression) (await_expression)] @implied
[(field_expression) (scoped_identifier) (scoped_type_identifier) (type_identifier) (field_initializer)] @reference
(_expression/identifier) @reference
[(shorthand_field_initializer) (generic_function)] @reference
(token_tree (identifier) @call . (token_tree . "("))
(scoped_identifier path: (identifier) @reference)
(generic_function function: (_) @ignore)
(impl_item type: (type_identifier) @ignore)
[(use_declaration) (attribute_item)] @silent
