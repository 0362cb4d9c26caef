[(line_comment) (block_comment)] @comment
(package_declaration [(identifier) (scoped_identifier)] @package)

[(block) (for_statement) (enhanced_for_statement) (catch_clause) (try_with_resources_statement) (switch_rule)] @block
(lambda_expression body: (_) @body) @function

(class_declaration name: (_) @name superclass: (_)? @subclass body: (_) @body) @definition.class
(record_declaration name: (_) @name body: (_) @body) @definition.class
(interface_declaration name: (_) @name body: (_) @body) @definition.interface
(annotation_type_declaration name: (_) @name body: (_) @body) @definition.interface
(enum_declaration name: (_) @name body: (_) @body) @definition.enum
(object_creation_expression type: (_) @extends (class_body) @definition.class)
(enum_declaration name: (_) @extends body: (enum_body (enum_constant body: (_) @definition.class)))

(method_declaration type: (_) @type name: (_) @name body: (_)? @body) @definition.method
(annotation_type_element_declaration type: (_) @type name: (_) @name) @definition.method
(constructor_declaration name: (_) @name @constructor body: (_) @body) @definition.method
(record_declaration name: (_) @name parameters: (_) @definition.method @constructor @public)

(field_declaration type: (_) @type declarator: (_) @target) @variable
(constant_declaration type: (_) @type declarator: (_) @target) @variable
(enum_declaration name: (_) @type body: (enum_body (enum_constant name: (_) @target) @variable))

(formal_parameter type: (_) @type name: (_) @target) @parameter
(spread_parameter (modifiers)? . (_) @type . (variable_declarator) @target @rest @gathers) @parameter
(record_declaration parameters: (formal_parameters (formal_parameter) @parameter @stored @property))
(record_declaration parameters: (formal_parameters (formal_parameter) @detail @public))
(lambda_expression parameters: (identifier) @target @parameter)
(inferred_parameters (identifier) @target @parameter)

(_ (modifiers [(annotation) @decorator (marker_annotation) @decorator "static" @static "public" @public "protected" @public "private" @private])) @detail

;; uses
(type_parameter (type_identifier) @name (type_bound)? @type) @generic
(import_declaration [(identifier) (scoped_identifier)] @module @alias (asterisk)? @wildcard) @import

(local_variable_declaration type: (_) @type declarator: (variable_declarator name: (_) @target value: (_)? @value) @local)
(enhanced_for_statement type: (_) @type name: (_) @target @local value: (_) @item)
(resource type: (_) @type name: (_) @target value: (_) @value) @local
(catch_formal_parameter (catch_type) @type name: (_) @target) @local
(instanceof_expression right: (_) @type name: (_) @target) @local
(type_pattern . (_) @type (identifier) @target) @local

(lambda_expression body: (_) @return)
[(enhanced_for_statement) (resource)] @implied

(superclass (_) @base)
(super_interfaces (type_list (_) @base))
(extends_interfaces (type_list (_) @base))

[(method_invocation) (object_creation_expression) (explicit_constructor_invocation)] @call
[(field_access) (scoped_type_identifier) (method_reference) (type_identifier)] @reference
(primary_expression/identifier) @reference
(annotation name: (identifier) @reference)
(marker_annotation name: (identifier) @reference)
(method_reference "::" (identifier) @ignore)
(scoped_type_identifier (type_identifier) @ignore .)
