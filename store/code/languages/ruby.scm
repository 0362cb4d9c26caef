(comment) @comment
(body_statement (identifier) @section)

(lambda) @function
; The methods that these blocks define belong to the type around them.
(call method: (_) @_method block: (_) @block (#not-match? @_method "^(included|class_methods|concerning|prepended)$"))

(class name: (_) @name body: (_)? @body) @definition.class
(module name: (_) @name body: (_)? @body) @definition.class
(class name: (scope_resolution scope: (_)) @owner) @detail
(module name: (scope_resolution scope: (_)) @owner) @detail
(method name: (_) @name body: (_)? @body "end"? @body) @definition.function
(singleton_method object: (_) @static name: (_) @name body: (_)? @body "end"? @body) @definition.function
(singleton_class body: (_ (method) @detail @static))
(call !receiver method: (_) @access arguments: (_ . (method) @detail))
(singleton_class body: (_ (call !receiver arguments: (_ (simple_symbol) @detail @static))))
(call !receiver method: (_) @_method arguments: (_ (simple_symbol) @definition.function @name @type)
  (#any-of? @_method "attr_reader" "attr_writer" "attr_accessor" "attr" "cattr_accessor" "mattr_accessor"))
(call !receiver method: (_) @_method arguments: (_ (simple_symbol) @detail @writable)
  (#any-of? @_method "attr_accessor" "cattr_accessor" "mattr_accessor"))
(call !receiver method: (_) @_method arguments: (_ . (simple_symbol) @name @type)
  (#any-of? @_method "belongs_to" "has_one" "has_many" "scope")) @definition.function

; An alias or a delegation takes whatever its target takes, so it is a member that holds that method.
(alias name: [(identifier) (simple_symbol)] @variable @target @value @in_types)
(call !receiver method: (_) @_method arguments: (_ . (simple_symbol) @variable @target @value @in_types)
  (#eq? @_method "alias_method"))
(call !receiver method: (_) @_method arguments: (_ (simple_symbol) @variable @target @value @in_types)
  (#eq? @_method "delegate"))
(call !receiver method: (_) @_method arguments: (_ (_) (simple_symbol) @variable @target @value @in_types)
  (#eq? @_method "def_delegators"))
(call !receiver method: (_) @_method arguments: (_ (_) (simple_symbol) @variable @target @value @in_types .)
  (#eq? @_method "def_delegator"))

(assignment left: (constant) @target right: (_) @value) @variable
(assignment left: (instance_variable) @name right: (_) @value) @field
(operator_assignment left: (instance_variable) @name operator: "||=" right: (_) @value) @field

(method_parameters [
  (identifier) @target @parameter
  (optional_parameter name: (_) @target value: (_) @value) @parameter
  (keyword_parameter name: (_) @target value: (_)? @value) @parameter @named
  (splat_parameter name: (_)? @target) @parameter @rest
  (forward_parameter) @parameter @rest
  (hash_splat_parameter name: (_)? @target) @parameter @keywords])

;; uses
(call !receiver method: (_) @_method arguments: (_ . (string . (string_content) .) @module @wildcard)
  (#any-of? @_method "require" "require_relative")) @import

(program (call !receiver method: (_) @_method arguments: (_ [(constant) (scope_resolution)] @module @wildcard)
  (#any-of? @_method "include" "extend")) @import)

(block_parameter name: (_) @target) @local
(block_parameters (_) @target @local)
(lambda_parameters (_) @target @local)
(assignment left: [(identifier) (left_assignment_list)] @target right: (_) @value) @local
(operator_assignment left: (identifier) @target operator: "||=" right: (_) @value) @local
(for pattern: (_) @target @local)
(rescue exceptions: (_ . (_) @type)? variable: (_ (_) @target @local))
(call !receiver method: (_) @_method arguments: (_ . (simple_symbol) @target @local @hoisted) block: (_ body: (_ (_) @value .))
  (#any-of? @_method "let" "let!" "subject"))

(if condition: [
    (call receiver: (_) @value method: (_) @_test arguments: (_ . [(constant) (scope_resolution)] @type .)) @narrow
    (binary operator: ["&&" "and"]
      (call receiver: (_) @value method: (_) @_test arguments: (_ . [(constant) (scope_resolution)] @type .)) @narrow)]
  consequence: (_) @body (#any-of? @_test "is_a?" "kind_of?" "instance_of?"))
(elsif
  condition: (call receiver: (_) @value method: (_) @_test arguments: (_ . [(constant) (scope_resolution)] @type .)) @narrow
  consequence: (_) @body (#any-of? @_test "is_a?" "kind_of?" "instance_of?"))
(conditional
  condition: (call receiver: (_) @value method: (_) @_test arguments: (_ . [(constant) (scope_resolution)] @type .)) @narrow
  consequence: (_) @body (#any-of? @_test "is_a?" "kind_of?" "instance_of?"))
(if_modifier body: (_) @body
  condition: (call receiver: (_) @value method: (_) @_test arguments: (_ . [(constant) (scope_resolution)] @type .)) @narrow
  (#any-of? @_test "is_a?" "kind_of?" "instance_of?"))
(case value: (identifier) @value (when . (pattern [(constant) (scope_resolution)] @type) @narrow . body: (_) @body))

(superclass [(constant) (scope_resolution)] @base)
(body_statement (call !receiver method: (_) @_method arguments: (_ [(constant) (scope_resolution)] @mixin)
  (#any-of? @_method "include" "extend" "prepend")))
(return (_ . (_) @return .))
(method body: (_) @return)
(singleton_method body: (_) @return)

[(call) (identifier) (super)] @call
(block_argument (simple_symbol) @call)
(alias name: (simple_symbol) @call)
(call !receiver method: (_) @_method arguments: (_ (simple_symbol) @call)
  (#any-of? @_method "alias_method" "delegate" "def_delegator" "def_delegators"))
[(binary) (operator_assignment) (element_reference) (unary) (in) (interpolation) (splat_argument) (block_argument)] @implied
; `Enumerable` supplies these from `each`.
(call method: (_) @_method
  (#any-of? @_method "map" "flat_map" "collect" "select" "filter" "filter_map" "reject" "find" "detect" "find_all"
    "each_with_index" "each_with_object" "each_slice" "each_cons" "inject" "reduce" "sum" "count" "to_a" "first"
    "include?" "any?" "all?" "none?" "min" "max" "min_by" "max_by" "sort" "sort_by" "group_by" "partition" "zip")) @implied
[(constant) (scope_resolution) (instance_variable)] @reference
(call method: (_) @_method arguments: (_ (simple_symbol) @reference)
  (#match? @_method "^((before|after|around)_[a-z_]+|validate|helper_method|method|send|public_send)$"))
(scope_resolution name: (_) @ignore)
(class name: (_) @silent)
(module name: (_) @silent)
