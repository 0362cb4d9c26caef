; What C++ adds to c.scm.

[(for_range_loop) (catch_clause) (if_statement) (while_statement)] @block
(lambda_expression body: (_) @body) @function
(access_specifier) @section

(class_specifier name: (_) @name (base_class_clause)? @subclass body: (_) @body) @definition.class
(class_specifier name: (qualified_identifier) @owner body: (_)) @detail
(struct_specifier name: (qualified_identifier) @owner body: (_)) @detail
(enum_specifier ["class" "struct"] name: (_) @name body: (_) @body) @definition.enum
(enum_specifier ["class" "struct"] name: (_) @block)
(alias_declaration name: (_) @name type: (_) @value) @definition.type
(namespace_definition name: (_) @name body: (_) @body) @definition.namespace
(namespace_definition name: (nested_namespace_specifier) @owner) @detail

(field_declaration declarator: [
  (function_declarator declarator: [(field_identifier) (operator_name)])
  (_ (function_declarator declarator: [(field_identifier) (operator_name)]))
  (_ (_ (function_declarator declarator: (field_identifier))))] @name @signature) @definition.function
(declaration declarator: [
  (function_declarator declarator: [(destructor_name) (operator_name)])
  (_ (function_declarator declarator: (operator_name)))] @name @signature) @definition.function
(function_definition declarator: [
  (function_declarator declarator: (qualified_identifier))
  (_ (function_declarator declarator: (qualified_identifier)))
  (_ (_ (function_declarator declarator: (qualified_identifier))))] @owner @rebinds) @detail
(declaration declarator: (function_declarator declarator: (qualified_identifier)) @function)
(field_declaration_list [
  (declaration !type declarator: (function_declarator declarator: (identifier) @_class))
  (function_definition !type declarator: (function_declarator declarator: (identifier) @_class))] @detail @constructor
  (#not-match? @_class "^[A-Z0-9]+_[A-Z0-9_]+$"))
(field_declaration_list (template_declaration [
  (declaration !type declarator: (function_declarator declarator: (identifier)))
  (function_definition !type declarator: (function_declarator declarator: (identifier)))] @detail @constructor))
(friend_declaration (declaration) @function)

; A GoogleTest case is named by the macro's arguments.
(function_definition
  declarator: (function_declarator
    declarator: (identifier) @_macro
    parameters: (parameter_list . (parameter_declaration) @owner . (parameter_declaration) @name))
  (#any-of? @_macro "TEST" "TEST_F" "TEST_P" "TYPED_TEST")) @definition.function

(parameter_list (optional_parameter_declaration type: (_) @type declarator: (_)? @target) @parameter @optional)
(parameter_list [(variadic_parameter_declaration declarator: (_) @target) "..."] @rest @parameter)

;; uses
(template_declaration
  parameters: (_ [(type_parameter_declaration (type_identifier) @generics) (optional_type_parameter_declaration name: (_) @generics)])
  [(class_specifier) (struct_specifier) (function_definition) (declaration) (alias_declaration)] @detail)
(using_declaration "namespace" (_) @module @wildcard) @import
(using_declaration . (qualified_identifier) @module @alias) @import
(namespace_alias_definition name: (_) @alias . (_) @module) @import

(for_range_loop type: (_) @type declarator: (_) @target @local right: (_) @item)
(declaration value: (_) @value) @detail
(catch_clause parameters: (_ (parameter_declaration) @local))
(base_class_clause [(type_identifier) (qualified_identifier) (template_type)] @base)

[(new_expression) (field_initializer) (compound_literal_expression)] @call
(declaration type: [(type_identifier) (qualified_identifier) (template_type) (dependent_type)] declarator: [
  (identifier) (init_declarator declarator: (identifier) value: [(argument_list) (initializer_list)])]) @call
(compound_statement (declaration type: [(type_identifier) (qualified_identifier) (template_type)] declarator: (function_declarator)) @call)
[(binary_expression) (assignment_expression) (unary_expression) (update_expression) (pointer_expression) (field_expression)
 (subscript_expression) (for_range_loop) (delete_expression) (declaration)] @implied
(qualified_identifier) @reference
(field_initializer (field_identifier) @reference)
(qualified_identifier name: [(qualified_identifier) @ignore (type_identifier) @ignore (template_type name: (_) @ignore)])
(function_declarator declarator: (qualified_identifier) @silent)
