(comment) @comment
(namespace_definition name: (_) @package)

(anonymous_function return_type: (_)? @type body: (_) @body) @function
(arrow_function return_type: (_)? @type body: (_) @body) @function
(anonymous_class) @definition.class

(class_declaration name: (_) @name body: (_) @body) @definition.class
(trait_declaration name: (_) @name body: (_) @body) @definition.class
(interface_declaration name: (_) @name body: (_) @body) @definition.interface
(enum_declaration name: (_) @name body: (_) @body) @definition.enum
(function_definition name: (_) @name return_type: (_)? @type body: (_) @body) @definition.function
(method_declaration (static_modifier)? @static name: (_) @name return_type: (_)? @type body: (_)? @body) @definition.method

(property_declaration type: (_)? @type (property_element name: (variable_name (name) @target))) @variable
(const_declaration (const_element . (name) @target)) @variable
(enum_declaration name: (_) @type body: (_ (enum_case name: (_) @target) @variable))
(assignment_expression
  left: (member_access_expression object: (variable_name) @_object name: (name) @name) right: (_) @value
  (#eq? @_object "$this")) @field

(simple_parameter type: (_)? @type name: (_) @target default_value: (_)? @value) @parameter
(property_promotion_parameter type: (_)? @type name: (_) @target @stored default_value: (_)? @value) @parameter
(variadic_parameter type: (_)? @type name: (_) @target @rest @gathers) @parameter

(_ (visibility_modifier) @access) @detail
(_ (attribute_list) @decorator) @detail

;; uses
(namespace_use_clause . [(name) (qualified_name)] @module @alias) @import
(namespace_use_clause alias: (_) @alias) @import
(require_expression (_) @module) @import
(require_once_expression (_) @module) @import
(include_expression (_) @module) @import
(include_once_expression (_) @module) @import

(assignment_expression left: [(variable_name) (list_literal)] @target right: (_) @value) @local
(foreach_statement . (_) @item . [(variable_name) @target (pair (_) (_) @target)] @local)
(catch_clause type: (_) @type name: (_) @target @local)
(if_statement
  condition: (parenthesized_expression [
    (binary_expression left: (_) @value operator: "instanceof" right: (_) @type) @narrow
    (binary_expression left: (binary_expression left: (_) @value operator: "instanceof" right: (_) @type) @narrow operator: "&&")])
  body: (_) @body)

(base_clause (_) @base)
(class_interface_clause (_) @base)
(use_declaration [(name) (qualified_name)] @mixin)
(return_statement (_) @return)
(arrow_function body: (_) @return)

[(function_call_expression) (member_call_expression) (nullsafe_member_call_expression) (scoped_call_expression)
 (object_creation_expression)] @call
[(member_access_expression) (nullsafe_member_access_expression) (class_constant_access_expression)
 (scoped_property_access_expression)] @reference
[(subscript_expression) (foreach_statement) (cast_expression) (clone_expression) (encapsed_string) (echo_statement)
 (print_intrinsic)] @implied
(binary_expression operator: ".") @implied
(named_type (_) @reference)
(attribute . (_) @reference)
(scoped_call_expression scope: [(name) (qualified_name)] @reference)
(class_constant_access_expression . [(name) (qualified_name)] @reference)
(binary_expression operator: "instanceof" right: [(name) (qualified_name)] @reference)
(argument (name) @reference .)
(array_creation_expression . (array_element_initializer) . (array_element_initializer . (string) .) .) @reference
