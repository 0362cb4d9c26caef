[(line_comment) (multiline_comment)] @comment
(package_header (identifier) @package)

[(control_structure_body) (for_statement) (catch_block) (anonymous_initializer)] @block
[(getter) (setter)] @function
(lambda_literal) @function
(anonymous_function (function_body)? @body) @function
(function_type (function_type_parameters) . (_) @type) @function

(class_declaration (type_identifier) @name (class_body)? @body) @definition.class
(class_declaration "interface") @definition.interface
(class_declaration (enum_class_body) @body) @definition.enum
(object_declaration (type_identifier) @name (class_body)? @body) @definition.class
(object_literal) @definition.class
(class_declaration (type_identifier) @extends (enum_class_body (enum_entry (class_body) @definition.class)))
(class_declaration (delegation_specifier (constructor_invocation) @subclass)) @detail
(type_alias (type_identifier) @name "=" (_) @value) @definition.type

(function_declaration (simple_identifier) @name (function_body)? @body) @definition.function
(function_declaration (function_value_parameters) [(user_type) (nullable_type) (function_type) (parenthesized_type) (not_nullable_type)] @type) @detail
(function_declaration receiver: (_) @rebinds) @detail
(receiver_type) @parameter @extended @implicit
(receiver_type) @detail @receiver @type
(class_declaration (type_identifier) @name (primary_constructor) @definition.method @constructor)
(secondary_constructor "constructor" @name @constructor "{"? @body) @definition.method
(companion_object (class_body (function_declaration) @detail @static))

(property_declaration (variable_declaration (simple_identifier) @target [(user_type) (nullable_type) (function_type) (parenthesized_type) (not_nullable_type)]? @type)) @variable
(property_declaration receiver: (_) @extended) @detail
(property_declaration (multi_variable_declaration) @target) @variable
(property_declaration "=" (_) @value) @detail
(property_declaration (getter (function_body "=" (_) @value))) @detail
(class_body (property_declaration) @detail . (getter (function_body "=" (_) @value)))
(source_file (property_declaration) @detail . (getter (function_body "=" (_) @value)))
(property_declaration (property_delegate) @value) @detail
(class_declaration (type_identifier) @type (enum_class_body (enum_entry (simple_identifier) @target) @variable))

(parameter (simple_identifier) @target (user_type)? @type (nullable_type)? @type (function_type)? @type
  (parenthesized_type)? @type) @parameter
(class_parameter (simple_identifier) @target @stored [(user_type) (nullable_type) (function_type) (parenthesized_type) (not_nullable_type)] @type) @parameter
(class_parameter "=" @optional) @detail
(function_value_parameters (parameter) @detail . "=" @optional)
(function_value_parameters (parameter_modifiers) @rest @gathers . (parameter) @detail (#eq? @rest "vararg"))
(class_parameter (modifiers (parameter_modifier "vararg" @rest @gathers))) @detail
(lambda_parameters (variable_declaration (simple_identifier) @target (_)? @type) @parameter)
(lambda_parameters (multi_variable_declaration) @target @parameter)
(function_type_parameters [(user_type) (nullable_type)] @type @parameter)

(_ (modifiers [(annotation) @decorator (visibility_modifier) @access (platform_modifier "expect") @partial])) @detail

;; uses
(type_parameter (type_identifier) @name (_)? @type) @generic
(import_header (identifier) @module @alias (wildcard_import)? @wildcard) @import
(import_header (import_alias (type_identifier) @alias)) @import

(for_statement (variable_declaration (simple_identifier) @target (_)? @type) @local . (_) @item)
(for_statement (multi_variable_declaration) @target @local . (_) @item)
(catch_block (simple_identifier) @target @local (user_type) @type)
(when_subject (variable_declaration (simple_identifier) @target) (_) @value) @local
[(check_expression) (type_test) (as_expression)] @narrow

(delegation_specifier [(user_type) @base (constructor_invocation (user_type) @base) (explicit_delegation . (user_type) @base)])
(function_body "=" (_) @return)
(lambda_literal (statements (_) @return .))

[(additive_expression) (multiplicative_expression) (range_expression) (comparison_expression) (equality_expression)
  (check_expression) (prefix_expression) (postfix_expression) (indexing_expression) (assignment) (for_statement)
  (multi_variable_declaration) (property_delegate)] @implied
(navigation_suffix (simple_identifier) @implied (#eq? @implied "use"))
[(call_expression) (constructor_invocation) (constructor_delegation_call) (infix_expression)] @call
[(navigation_expression) (callable_reference) (user_type) (simple_identifier) (interpolated_identifier)] @reference
(directly_assignable_expression (navigation_suffix)) @reference
(navigation_suffix (simple_identifier) @ignore)
(callable_reference (simple_identifier) @ignore)
(value_argument . (simple_identifier) @ignore . (_))
[(package_header) (import_header)] @silent
