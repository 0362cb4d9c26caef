(comment) @comment
(package_clause (package_identifier) @package)

[(block) (if_statement) (for_statement) (expression_switch_statement) (type_switch_statement)
 (expression_case) (type_case) (default_case) (communication_case)] @block

(func_literal result: (_)? @type body: (_) @body) @function
(function_type result: (_)? @type) @function
(function_declaration name: (_) @name result: (_)? @type body: (_)? @body) @definition.function
(method_declaration receiver: (_) @owner name: (_) @name result: (_)? @type body: (_)? @body) @definition.method
(method_elem name: (_) @name result: (_)? @type) @definition.method

(type_spec name: (_) @name) @definition.class
(type_spec type: (struct_type (field_declaration_list) @body)) @definition.class
(type_spec type: (interface_type "{" @body)) @definition.interface
(type_alias name: (_) @name type: (_) @value) @definition.type

(field_declaration name: (_) @target type: (_) @type @in_types) @variable
(field_declaration !name type: [
  (type_identifier) @target (qualified_type name: (_) @target) (generic_type type: (type_identifier) @target)
  ] @type @in_types) @variable
(var_spec name: (identifier) @target type: (_)? @type value: (_)? @value) @variable
(const_spec name: (identifier) @target type: (_)? @type) @variable

(_ parameters: (parameter_list [
  (parameter_declaration name: (identifier) @target @parameter type: (_) @type)
  (parameter_declaration !name type: (_) @type) @parameter
  (variadic_parameter_declaration name: (_)? @target type: (_) @type @rest @gathers) @parameter]))
(method_declaration receiver: (parameter_list (parameter_declaration name: (_)? @target) @parameter @receiver))

;; uses
(type_parameter_declaration name: (identifier) @name @generic type: (_) @type)
(method_declaration receiver: (parameter_list (parameter_declaration type: [
  (generic_type (type_arguments (type_elem (type_identifier) @name @generic)))
  (pointer_type (generic_type (type_arguments (type_elem (type_identifier) @name @generic))))])))

(import_spec path: (_) @module @alias) @import
(import_spec name: (package_identifier) @alias) @import
(import_spec name: (dot) @wildcard) @import

(_ result: (parameter_list (parameter_declaration name: (identifier) @target @local type: (_) @type)))
(short_var_declaration left: (_) @target right: (_) @value) @local
(receive_statement left: (_) @target right: (_) @value) @local
(range_clause left: (_) @target right: (_) @item) @local
(type_switch_statement alias: (_) @target value: (_) @value @local)
(type_switch_statement alias: (expression_list (identifier) @value) (type_case . type: (_) @type . (statement_list) @body) @narrow)

(field_declaration !name type: (_) @base)
(interface_type (type_elem . (_) @base .))
(type_spec type: [(slice_type) (array_type) (map_type) (channel_type)] @base)

[(call_expression) (composite_literal)] @call
(type_conversion_expression type: (generic_type)) @call
(type_conversion_expression type: (generic_type type: (_) @ignore))
(range_clause) @implied
[(selector_expression) (qualified_type) (type_identifier) (identifier) (keyed_element)] @reference
(keyed_element key: (literal_element (identifier) @ignore))
(method_declaration receiver: (parameter_list (parameter_declaration type: [
  (type_identifier) @ignore (pointer_type (type_identifier) @ignore)])))
