"""Lists, for each grammar, the positions in which an identifier surely uses a name and those in which it is no name.

A position is a parent's node type, alone or as `type.field`. Any other position is taken to bind the name, so a gap in
these lists costs a finding and never makes a false one.
"""

from store.records import NamedTuple

WILDCARD = r"(?m)^\s*(?:using|import(?=.*\*)) ([\w.]*\w)(?:;|\.\*)"
"""An import of a whole package, whose name is the group."""


class Positions(NamedTuple):
    uses: str
    neutral: str = ""
    """Here an identifier is a member's name or a keyword argument."""
    binding: str = ""
    """A pattern for the chains of ancestors, innermost first, under which a position of `uses` binds after all."""
    functions: str = ""
    """What is bound inside one of these nodes is not seen outside it."""
    names: str = "identifier type_identifier"
    """The node types of the identifiers."""
    spelling: str = r"[^\W\d]\w*"
    """A pattern for the names that can be judged."""
    shares_folders: bool = False
    """A name needs no import if another file of the same folder and package defines it."""
    is_preprocessed: bool = False
    """Macros make the grammar fail on valid code, so a file is judged even if it has errors."""


_SCRIPT = Positions(
    "call_expression new_expression arguments member_expression.object subscript_expression binary_expression"
    " unary_expression update_expression ternary_expression await_expression return_statement throw_statement"
    " expression_statement parenthesized_expression variable_declarator.value assignment_expression.right"
    " augmented_assignment_expression pair.value object array spread_element template_substitution arrow_function.body"
    " for_in_statement.right as_expression satisfies_expression non_null_expression extends_clause implements_clause"
    " extends_type_clause type_annotation generic_type type_arguments union_type intersection_type array_type"
    " tuple_type type_query lookup_type index_type_query constraint default_type function_type.return_type"
    " type_predicate.type type_alias_declaration.value nested_type_identifier.module conditional_type decorator"
    " jsx_expression jsx_opening_element jsx_closing_element jsx_self_closing_element switch_case.value"
    " public_field_definition.value required_parameter.value assignment_pattern.right export_statement.value"
    " computed_property_name yield_expression parenthesized_type readonly_type",
    neutral="nested_type_identifier.name",
    functions="function_declaration generator_function_declaration method_definition arrow_function",
    names="identifier type_identifier shorthand_property_identifier shorthand_property_identifier_pattern",
    spelling=r"[A-Za-z_$][\w$]*",
)
_C = Positions("call_expression.function", names="identifier type_identifier field_identifier", is_preprocessed=True)

POSITIONS = {
    "python": Positions(
        "call argument_list attribute.object subscript slice binary_operator boolean_operator comparison_operator"
        " not_operator unary_operator conditional_expression await return_statement raise_statement assert_statement"
        " expression_statement expression_list parenthesized_expression assignment.right augmented_assignment.right"
        " keyword_argument.value default_parameter.value typed_default_parameter.value named_expression.value pair list"
        " set tuple list_splat dictionary_splat interpolation decorator type generic_type if_statement elif_clause"
        " while_statement for_statement.right for_in_clause.right if_clause with_item as_pattern except_clause.value"
        " yield lambda.body list_comprehension set_comprehension generator_expression",
        neutral="attribute.attribute keyword_argument.name",
        binding=r".*as_pattern_target|as_pattern case_pattern|type type_alias_statement"
        r"|(?:generic_type )?(?:type |constrained_type )+type_parameter (?:function_def|class_def"
        r"|generic_type type type_al)"
        r"|generic_type type type_alias_statement",
        functions="function_definition",
    ),
    "javascript": _SCRIPT,
    "typescript": _SCRIPT,
    "tsx": _SCRIPT,
    "go": Positions(
        "call_expression argument_list selector_expression.operand qualified_type.package index_expression"
        " slice_expression binary_expression unary_expression parenthesized_expression type_assertion_expression"
        " type_conversion_expression composite_literal.type pointer_type slice_type array_type map_type channel_type"
        " generic_type type_elem parameter_declaration.type variadic_parameter_declaration.type field_declaration.type"
        " var_spec.type const_spec.type function_declaration.result method_declaration.result method_elem.result"
        " func_literal.result type_spec.type if_statement.condition range_clause.right"
        " expression_switch_statement.value"
        " expression_list variadic_argument inc_statement dec_statement type_case",
        neutral="qualified_type.name literal_element",
        binding=r"expression_list (?:short_var_declaration\.left|range_clause|receive_statement|type_switch_statement)"
        r"|type_elem type_arguments generic_type (?:pointer_type )?parameter_declaration",
        functions="function_declaration method_declaration",
        names="identifier type_identifier package_identifier",
        shares_folders=True,
    ),
    "rust": Positions(
        "call_expression arguments field_expression.value scoped_identifier.path scoped_type_identifier.path"
        " generic_function.function generic_type.type type_arguments reference_type pointer_type array_type tuple_type"
        " dynamic_type abstract_type trait_bounds parameter.type field_declaration.type ordered_field_declaration_list"
        " let_declaration.type let_declaration.value function_item.return_type function_signature_item.return_type"
        " impl_item type_item.type const_item.type static_item.type struct_expression.name tuple_struct_pattern.type"
        " struct_pattern.type binary_expression unary_expression reference_expression index_expression try_expression"
        " return_expression type_cast_expression assignment_expression.right compound_assignment_expr tuple_expression"
        " field_initializer.value if_expression.condition match_expression.value for_expression.value block"
        " type_parameter.default_type",
        neutral="scoped_identifier.name scoped_type_identifier.name",
        binding=r".*\b(?:use_declaration|use_list|use_as_clause|use_wildcard|attribute)\b",
        functions="function_item",
        names="identifier type_identifier shorthand_field_identifier",
    ),
    "java": Positions(
        "method_invocation argument_list field_access.object object_creation_expression array_creation_expression"
        " array_access binary_expression unary_expression update_expression ternary_expression cast_expression"
        " instanceof_expression.left instanceof_expression.right assignment_expression variable_declarator.value"
        " parenthesized_expression return_statement throw_statement enhanced_for_statement.type"
        " enhanced_for_statement.value local_variable_declaration field_declaration constant_declaration resource.type"
        " formal_parameter.type spread_parameter method_declaration.type generic_type type_arguments array_type"
        " wildcard"
        " type_bound superclass type_list throws catch_type class_literal annotation.name marker_annotation.name"
        " scoped_type_identifier method_reference lambda_expression.body",
        neutral="field_access.field",
        shares_folders=True,
        functions="method_declaration constructor_declaration",
    ),
    "kotlin": Positions(
        "call_expression navigation_expression user_type value_argument",
        neutral="navigation_suffix",
        names="simple_identifier type_identifier",
        shares_folders=True,
        spelling=r"[A-Z]\w*",
    ),
    "csharp": Positions(
        "invocation_expression argument member_access_expression.expression object_creation_expression.type"
        " variable_declaration.type parameter.type method_declaration.returns property_declaration.type generic_name"
        " type_argument_list base_list array_type nullable_type typeof_expression cast_expression binary_expression"
        " return_statement element_access_expression conditional_access_expression assignment_expression.right"
        " catch_declaration.type declaration_pattern.type arrow_expression_clause if_statement.condition",
        neutral="member_access_expression.name member_binding_expression argument.name qualified_name.name",
        binding=r"generic_name (?:member_access_expression\.name|member_binding|qualified_name)",
        shares_folders=True,
        functions="method_declaration constructor_declaration",
    ),
    "php": Positions(
        "object_creation_expression scoped_call_expression.scope base_clause class_interface_clause named_type"
        " use_declaration class_constant_access_expression",
        neutral="variable_name member_call_expression member_access_expression scoped_call_expression.name"
        " binary_expression",
        names="name",
        shares_folders=True,
        spelling=r"[A-Z]\w*",
    ),
    "c": _C,
    "cpp": _C,
}
