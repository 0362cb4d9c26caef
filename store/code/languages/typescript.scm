; TypeScript, TSX and JavaScript. The TSX grammar reads JavaScript as well.

(comment) @comment

[(statement_block) (for_statement) (for_in_statement) (catch_clause) (switch_body)] @block
(type_annotation (object_type) @block)
(type_arguments (object_type) @block)
(array_type (object_type) @block)

; Functions and types without a name of their own. Later patterns name many of them.
(arrow_function "async"? @async return_type: (_)? @type body: (_) @body) @function
(function_expression "async"? @async name: (_)? @name return_type: (_)? @type body: (_) @body @rebinds) @function
(generator_function name: (_)? @name return_type: (_)? @type body: (_) @body @rebinds) @function
(function_type return_type: (_) @type) @function
(constructor_type type: (_) @type) @function
(call_signature return_type: (_)? @type) @function @as.call
(construct_signature type: (_)? @type) @function @as.call
(index_signature type: (_) @type) @function @as.index
(class name: (_)? @name body: (_) @body) @definition.class

(function_declaration "async"? @async name: (_) @name return_type: (_)? @type body: (_) @body @rebinds) @definition.function
(generator_function_declaration name: (_) @name return_type: (_)? @type body: (_) @body @rebinds) @definition.function
(function_signature name: (_) @name @signature return_type: (_)? @type) @definition.function

(class_declaration name: (_) @name body: (_) @body) @definition.class
(abstract_class_declaration name: (_) @name body: (_) @body) @definition.class
(interface_declaration name: (_) @name body: (_) @body) @definition.interface
(enum_declaration name: (_) @name body: (_) @body) @definition.enum
(type_alias_declaration name: (_) @name value: (_) @value) @definition.type
(internal_module name: (_) @name body: (_) @body) @definition.namespace
(module name: (_) @name body: (_) @body) @definition.namespace

(method_definition
  (accessibility_modifier)? @access "static"? @static "async"? @async "get"? @property "set"? @setter @property
  name: (_) @name return_type: (_)? @type body: (_) @body @rebinds) @definition.method
(method_signature
  "static"? @static "get"? @property "set"? @setter @property
  name: (_) @name @signature return_type: (_)? @type) @definition.method
(abstract_method_signature "get"? @property name: (_) @name return_type: (_)? @type) @definition.method
(class_body (decorator)+ @decorator . (method_definition) @definition.method)
(class_declaration decorator: (_) @decorator) @definition.class
(export_statement decorator: (_) @decorator declaration: (class_declaration) @definition.class)
(object_type (method_signature) @definition.method @unbound)
(object (method_definition) @definition.method @unbound) @holder

(variable_declarator name: (_) @target type: (_)? @type value: (_)? @value) @variable
(variable_declaration (variable_declarator) @variable @hoisted)
(public_field_definition
  (decorator)? @decorator (accessibility_modifier)? @access "static"? @static
  name: (_) @target type: (_)? @type value: (_)? @value) @variable
(property_signature name: (_) @target @in_types type: (_)? @type) @variable
(enum_body name: (_) @target @variable)
(enum_assignment name: (_) @target) @variable
(assignment_expression left: (member_expression object: (this) @_this property: (_) @name) right: (_) @value (#eq? @_this "this")) @field

; A function or class takes the name that it is stored under.
(variable_declarator name: (identifier) @name value: [
  (arrow_function) @definition.function (function_expression) @definition.function
  (generator_function) @definition.function (class) @definition.class]) @extent
(public_field_definition "static"? @static name: (_) @name value: [(arrow_function) (function_expression)] @definition.method) @extent
(pair key: [(property_identifier) (string)] @name value: [(arrow_function) (function_expression)] @definition.method @unbound) @extent
(assignment_expression
  left: (member_expression object: (identifier) @owner property: (_) @name)
  right: [(arrow_function) (function_expression)] @definition.method
  (#not-match? @owner "^(exports|module)$")) @extent
(assignment_expression
  left: (member_expression object: (member_expression object: (identifier) @owner property: (_) @_link) property: (_) @name)
  right: [(arrow_function) (function_expression)] @definition.method
  (#eq? @_link "prototype")) @extent

(required_parameter
  (accessibility_modifier)? @stored @access "readonly"? @stored pattern: (_) @target type: (_)? @type value: (_)? @value) @parameter
(optional_parameter
  (accessibility_modifier)? @stored @access "readonly"? @stored pattern: (_) @target @optional type: (_)? @type) @parameter
(required_parameter pattern: (this) @receiver) @parameter
(required_parameter pattern: (rest_pattern) @rest) @parameter
(arrow_function parameter: (_) @target @parameter)

; ES modules.
(export_statement declaration: (_) @exporting)
(export_statement "default" @name [declaration: (_) @value value: (_) @value]) @export
(export_statement "default" @name @exported value: [
  (arrow_function) @definition.function (function_expression) @definition.function (class) @definition.class])
(export_statement "default" @target @exported
  value: [(call_expression) (new_expression) (object) (as_expression) (satisfies_expression)] @variable @value) @extent
(export_statement (export_clause (export_specifier name: (_) @name @value alias: (_)? @alias) @export) !source)
(export_statement "=" . (_) @value) @export

; CommonJS. A required module is an import, not a variable of this file.
(variable_declarator value: [
  (call_expression function: (identifier) @_callee)
  (member_expression object: (call_expression function: (identifier) @_callee))] @imported
  (#eq? @_callee "require")) @local
(assignment_expression left: (member_expression) @_target right: (_) @value (#eq? @_target "module.exports")) @export
(assignment_expression
  left: (member_expression object: (_) @_target property: (_) @name) right: (_) @value
  (#any-of? @_target "exports" "module.exports")) @export
(assignment_expression
  left: (member_expression object: (_) @_target property: (_) @name)
  right: [(arrow_function) @definition.function (function_expression) @definition.function (class) @definition.class] @unbound @exported
  (#any-of? @_target "exports" "module.exports")) @extent
(assignment_expression
  left: (member_expression property: (_) @name) @_target
  right: [(arrow_function) @definition.function (function_expression) @definition.function] @unbound @exported
  (#eq? @_target "module.exports")) @extent
(assignment_expression
  left: (member_expression) @_target
  right: [(function_expression name: (_) @name) @definition.function (class name: (_) @name) @definition.class] @exported
  (#eq? @_target "module.exports"))

;; uses
(type_parameter name: (_) @name constraint: (constraint (_) @type)?) @generic

(import_statement source: (_) @module) @import
(import_statement (import_clause [
  (identifier) @alias @default @import
  (namespace_import (identifier) @alias) @import
  (named_imports (import_specifier name: (_) @name alias: (_)? @alias) @import)]) source: (_) @module)
(import_require_clause (identifier) @alias source: (_) @module) @import
(export_statement (export_clause (export_specifier name: (_) @name alias: (_)? @alias) @import) source: (_) @module @exported)
(export_statement (namespace_export (_) @alias) @import source: (_) @module @exported)
(export_statement "*" @wildcard source: (_) @module @exported) @import
(call_expression function: (import) arguments: (arguments . (string) @module) @import)
(call_expression function: (identifier) @_callee arguments: (arguments . (string) @module) @import (#eq? @_callee "require"))

(assignment_expression left: (identifier) @target @assignment right: (_) @value)
(augmented_assignment_expression left: (identifier) @target @assignment operator: ["??=" "||="] right: (_) @value)
(for_in_statement left: (_) @target @local operator: "of" right: (_) @item body: (_) @body)
(for_in_statement left: (_) @target @local operator: "in" body: (_) @body)
(catch_clause parameter: (_) @target @local)

(if_statement
  condition: (parenthesized_expression [
    (binary_expression left: (_) @value operator: "instanceof" right: (_) @type) @narrow
    (binary_expression left: (binary_expression left: (_) @value operator: "instanceof" right: (_) @type) @narrow operator: "&&")
    (binary_expression operator: "&&" right: (binary_expression left: (_) @value operator: "instanceof" right: (_) @type) @narrow)])
  consequence: (_) @body)
(ternary_expression
  condition: (binary_expression left: (_) @value operator: "instanceof" right: (_) @type) @narrow
  consequence: (_) @body)
(if_statement
  condition: (parenthesized_expression (unary_expression operator: "!" argument: (parenthesized_expression
    (binary_expression left: (_) @value operator: "instanceof" right: (_) @type))))
  !alternative) @narrow @after

(extends_clause) @base
(implements_clause (_) @base)
(extends_type_clause type: (_) @base)
(return_statement (_) @return)
(arrow_function body: (expression) @return)
(yield_expression "yield" . (_) @yield)

[(call_expression) (new_expression)] @call
[(for_in_statement) (spread_element) (await_expression) "using"] @implied
[(member_expression) (nested_type_identifier) (type_identifier) (shorthand_property_identifier)] @reference
(primary_expression/identifier) @reference
(decorator (identifier) @reference)
(type_query (identifier) @reference)
(export_specifier name: (identifier) @reference)
