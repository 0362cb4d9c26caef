[(comment) (documentation_comment)] @comment
(namespace_declaration) @package
(file_scoped_namespace_declaration name: (_) @package)

[(block) (for_statement) (foreach_statement) (catch_clause) (using_statement) (switch_section) (switch_expression_arm) (query_expression)] @block
(lambda_expression body: (_) @body) @function
(anonymous_method_expression (block) @body) @function

(class_declaration name: (_) @name body: (_)? @body) @definition.class
(struct_declaration name: (_) @name body: (_)? @body) @definition.class
(record_declaration name: (_) @name (declaration_list)? @body) @definition.class
(interface_declaration name: (_) @name body: (_)? @body) @definition.interface
(enum_declaration name: (_) @name body: (_)? @body) @definition.enum
(class_declaration (base_list . (_) @subclass) (#not-match? @subclass "^I[A-Z]")) @detail
(delegate_declaration name: (_) @name) @definition.type
(delegate_declaration type: (_) @type parameters: (_) @function @as.call)

(method_declaration returns: (_) @type name: (_) @name body: (_)? @body) @definition.method
(local_function_statement type: (_) @type name: (_) @name body: (_)? @body) @definition.function
(constructor_declaration name: (_) @name @constructor body: (_)? @body) @definition.method
(class_declaration name: (_) @name (parameter_list) @definition.method @constructor @public)
(record_declaration name: (_) @name (parameter_list) @definition.method @constructor @public)
(property_declaration type: (_) @type name: (_) @name @property accessors: (_)? @body value: (_)? @body) @definition.method
(indexer_declaration type: (_) @type "this" @name accessors: (_)? @body value: (_)? @body) @definition.method
(operator_declaration type: (_) @type "operator" @name body: (_)? @body) @definition.method
(conversion_operator_declaration "operator" @name type: (_) @type body: (_)? @body) @definition.method

(field_declaration (variable_declaration type: (_) @type (variable_declarator name: (_) @target))) @variable
(event_field_declaration (variable_declaration type: (_) @type (variable_declarator name: (_) @target))) @variable
(enum_declaration name: (_) @type body: (_ (enum_member_declaration name: (_) @target) @variable))

(parameter type: (_)? @type name: (_) @target "="? @optional) @parameter
(parameter_list type: (_) @type name: (_) @target @rest @parameter)
(parameter (modifier) @receiver @extended (#eq? @receiver "this")) @detail
(class_declaration (parameter_list (parameter) @detail @stored))
(record_declaration (parameter_list (parameter) @detail @stored @public))
(implicit_parameter) @target @parameter

(_ (modifier ["static" @static "partial" @partial "public" @public "protected" @public "async" @async])) @detail
(_ (attribute_list) @decorator) @detail
; A list is known by its first name alone, so each of several attributes in one is captured too.
(method_declaration (attribute_list [("," . (attribute) @decorator) ((attribute) @decorator . ",")])) @detail

;; uses
(type_parameter name: (_) @name) @generic
(type_parameter_constraints_clause . (identifier) @name (type_parameter_constraint type: (_) @type)) @generic
(using_directive !name [(identifier) (qualified_name)] @module @wildcard) @import
(using_directive name: (_) @alias (qualified_name) @module) @import

(variable_declaration type: (_) @type (variable_declarator name: (_) @target ("=" (_) @value)?) @local
  (#eq? @type "var"))
(local_declaration_statement (variable_declaration type: (_) @type (variable_declarator name: (_) @target) @local))
(using_statement (variable_declaration type: (_) @type (variable_declarator name: (_) @target) @local))
(for_statement (variable_declaration type: (_) @type (variable_declarator name: (_) @target) @local))
(foreach_statement type: (_) @type left: (_) @target @local right: (_) @item)
(catch_declaration type: (_) @type name: (_) @target) @local
(declaration_pattern type: (_) @type name: (_) @target) @local
(recursive_pattern type: (_)? @type name: (_) @target) @local
(declaration_expression type: (_) @type @value name: (_) @target) @local
(declaration_expression type: (_) @value (parenthesized_variable_designation) @target) @local
(var_pattern name: (_) @target) @local
(from_clause name: (_) @target "in" (_) @item) @local
(join_clause (identifier) @target . "in" . (_) @item) @local
(let_clause . (identifier) @target "=" (_) @value) @local

(base_list [(identifier) @base (generic_name) @base (qualified_name) @base (primary_constructor_base_type type: (_) @base)])
(lambda_expression body: (_) @return)
[(binary_expression) (assignment_expression) (prefix_unary_expression) (postfix_unary_expression)
  (element_access_expression) (foreach_statement) (using_statement) (await_expression) (initializer_expression)] @implied
(local_declaration_statement "using") @implied

[(invocation_expression) (object_creation_expression) (implicit_object_creation_expression) (constructor_initializer)
  (primary_constructor_base_type)] @call
[(member_access_expression) (member_binding_expression) (qualified_name) (generic_name) (identifier) (attribute)] @reference
(argument name: (_) @ignore)
(attribute name: (_) @ignore)
(generic_name (identifier) @ignore)
(member_binding_expression name: (_) @ignore)
(qualified_name name: (_) @ignore)
(qualified_name qualifier: (_) @silent)
(anonymous_object_creation_expression (identifier) @ignore . "=")
(using_directive) @silent
(namespace_declaration name: (_) @silent)
(file_scoped_namespace_declaration name: (_) @silent)
