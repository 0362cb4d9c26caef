(class_definition name: (_) @name body: (_) @body) @definition.class
(function_definition name: (_) @name return_type: (_)? @type body: (_) @body) @definition.function
(decorated_definition (decorator) @decorator definition: [(class_definition) @definition.class (function_definition) @definition.function])
(lambda body: (_) @body) @function

(type_alias_statement
  left: (type [(identifier) @name (generic_type (identifier) @name)])
  right: (_) @value) @definition.type

(parameters (identifier) @target @parameter)
(lambda_parameters (identifier) @target @parameter)
(default_parameter name: (_) @target value: (_) @value) @parameter
(typed_default_parameter name: (_) @target type: (_) @type value: (_) @value) @parameter
(typed_parameter
  [(identifier) @target
   (list_splat_pattern (identifier) @target) @rest @gathers
   (dictionary_splat_pattern (identifier) @target) @keywords]
  type: (_) @type) @parameter
(parameters (list_splat_pattern (identifier) @target) @rest @parameter)
(parameters (dictionary_splat_pattern (identifier) @target) @keywords @parameter)
(lambda_parameters [(list_splat_pattern (identifier) @target) (dictionary_splat_pattern (identifier) @target)] @rest @parameter)
(positional_separator) @ends_positional @parameter
(keyword_separator) @starts_keywords @parameter

(assignment left: (_) @target type: (_)? @type right: (_)? @value) @variable
(assignment left: (attribute object: (identifier) @receiver attribute: (_) @name) type: (_)? @type right: (_)? @value) @field
(pattern_list (attribute object: (identifier) @receiver attribute: (_) @name) @field)
(return_statement (_) @exit)

;; uses
(assignment left: (identifier) right: [(subscript) (binary_operator operator: "|")] @denotes) @variable
(function_definition type_parameters: (type_parameter (type [
  (identifier) @name (constrained_type . (type (identifier) @name) (type) @type)]) @generic))
(class_definition type_parameters: (type_parameter (type [
  (identifier) @name (constrained_type . (type (identifier) @name) (type) @type)]) @generic))
(type_alias_statement left: (type (generic_type (type_parameter (type (identifier) @name) @generic))))

(import_statement name: (dotted_name . (identifier) @root @alias) @module @import)
(import_statement name: (aliased_import name: (_) @module alias: (_) @alias) @import)
(import_from_statement module_name: (_) @module name: (dotted_name) @name @import)
(import_from_statement module_name: (_) @module name: (aliased_import name: (_) @name alias: (_) @alias) @import)
(import_from_statement module_name: (_) @module (wildcard_import) @wildcard @import)

[(list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @block
(for_in_clause left: (_) @target @hoisted right: (_) @item) @local
(for_statement left: (_) @target right: (_) @item body: (_) @body) @local
(with_item value: (as_pattern . (_) @enter alias: (as_pattern_target (_) @target))) @local
(except_clause value: (as_pattern . (_) @type alias: (as_pattern_target (_) @target)) @local)
(named_expression name: (_) @target value: (_) @value) @local
(case_pattern (as_pattern (case_pattern (class_pattern . (dotted_name) @type)) (identifier) @target) @local)

(if_statement
  condition: [
    (call function: (identifier) @_test arguments: (argument_list . (_) @value . (_) @type))
    (boolean_operator
      left: (call function: (identifier) @_test arguments: (argument_list . (_) @value . (_) @type)) operator: "and")
  ] @narrow
  consequence: (_) @body
  (#eq? @_test "isinstance"))
(elif_clause
  condition: (call function: (identifier) @_test arguments: (argument_list . (_) @value . (_) @type)) @narrow
  consequence: (_) @body
  (#eq? @_test "isinstance"))
(assert_statement .
  (call function: (identifier) @_test arguments: (argument_list . (_) @value . (_) @type)) @narrow @after
  (#eq? @_test "isinstance"))

(class_definition superclasses: (argument_list [(identifier) (attribute) (subscript)] @base))
(return_statement (_) @return)
(lambda body: (_) @return)
(yield "yield" . (_) @yield)

(call) @call
[(with_statement) (for_statement) (for_in_clause) (subscript) (await)
 (binary_operator) (augmented_assignment) (comparison_operator) (unary_operator)] @implied
(attribute) @reference
(primary_expression/identifier) @reference
(type (string) @reference)
(type (string) @quoted)
(generic_type (identifier) @reference)
(class_pattern (dotted_name) @reference)
