<#--
  Calcite's grammar, patched where it has no extension point, followed by our productions.
-->
<#assign grammar><#include "/@calcite/Parser.jj"></#assign>

<#-- Fails the build if nothing is replaced, as may happen when Calcite is upgraded. -->
<#function patch text old new flags="">
  <#local patched = text?replace(old, new, flags)>
  <#if patched == text><#stop "Nothing in Calcite's grammar matches: ${old}"></#if>
  <#return patched>
</#function>

<#-- We keep these of its productions. The others we replace, or they parse what we cannot run. -->
<#assign kept = [
  "AddExpression", "AddExpressions", "AddGroupingElement", "AddIdentifierSegment", "AddSetOpQuery",
  "AddSimpleIdentifiers", "AddTableIdentifierSegment", "CompoundIdentifier",
  "CompoundTableIdentifier", "Default", "DynamicParam", "ExpressionCommaList",
  "GroupingElementList", "Having", "Identifier", "LeafQuery", "LeafQueryOrExpr",
  "NonReservedKeyWord\\w*", "OrderBy", "OrderItemList", "OrderedQueryOrExpr",
  "ParenthesizedSimpleIdentifierList", "Qualify", "QueryOrExpr", "SimpleIdentifier",
  "SimpleStringLiteral", "SqlExpressionEof", "SqlStmtEof", "SqlStmtList", "StringLiteral",
  "UnsignedIntLiteral", "UnsignedNumericLiteral", "Where", "Window", "WindowExclusion",
  "WindowRange", "WithList"]>
<#assign
  header = r"(?<!JAVACODE\n)(?!JAVACODE)\w[\w<>., ]* "
  next = r"(?=^\w[\w<>., ]* \w+\(|^JAVACODE|^<DEFAULT|\z)"
  grammar = patch(grammar, "^${header}(?!(?:${kept?join('|')})\\()\\w+\\(.*?${next}", "", "rms")
  grammar = patch(grammar, "return ArrayLiteral();", "throw new ParseException();")>
<#list kept as name>
  <#if grammar?matches("^${header}${name}\\(", "m")?size == 0>
    <#stop "Calcite's grammar has no production named ${name}">
  </#if>
</#list>

<#-- Our productions count how deeply they are nested, and know where an arrow makes a lambda. -->
<#assign grammar = patch(grammar, "private Casing quotedCasing;", "private Casing quotedCasing; private int nesting; private boolean takesArrow;")>

<#-- These words may also be names. -->
<#assign grammar = patch(grammar, "<(ROLLUP|CUBE|RECURSIVE)> \\{", "LOOKAHEAD(2) $0", "r")>

<#-- A list may end with a comma. -->
<#assign grammar = patch(grammar, r"\( LOOKAHEAD\(2\) <COMMA> AddGroupingElement\(list\) \)\*|<BY> OrderItemList\(list\)", "$0 TrailingComma()", "r")>
<#assign grammar = patch(grammar, r"(<COMMA> id = SimpleIdentifier\(\) \{[^}]*\}\s*\)\*)", "LOOKAHEAD(2) $1 TrailingComma()", "r")>

<#-- Underscores may separate the digits of a number. -->
<#assign grammar = patch(grammar, r'(< UNSIGNED_INTEGER_LITERAL: \(\["0"-"9"\]\)\+) >', '$1 ("_" (["0"-"9"])+)* >', "r")>
<#assign grammar = patch(grammar, r"< DECIMAL_NUMERIC_LITERAL:[^>]*>", '< DECIMAL_NUMERIC_LITERAL: <UNSIGNED_INTEGER_LITERAL> "." (<UNSIGNED_INTEGER_LITERAL>)? | "." <UNSIGNED_INTEGER_LITERAL> >', "r")>
<#assign grammar = patch(grammar, r'(< #EXPONENT: .*) \(\["0"-"9"\]\)\+ >', "$1 <UNSIGNED_INTEGER_LITERAL> >", "r")>
<#assign grammar = patch(grammar, r"(Numeric\(token|parseInt\(t)\.image", '$0.replace("_", "")', "r")>

<#-- A PIVOT or UNPIVOT statement may stand wherever a query does. -->
<#assign grammar = patch(grammar, "e = LeafQuery(exprContext) { return e; }", "LOOKAHEAD({ Pivots.beginsStatement(getToken(1), token_source) }) e = PivotStatement() { return e; } | e = LeafQuery(exprContext) { return e; }")>

<#-- A long chain of UNIONs becomes one node rather than a deep tree. -->
<#assign grammar = patch(grammar, "SqlParserUtil.toTree(list)", "SetOperations.tree(list)")>

<#-- "//" divides, a hint is a comment, and a name with "$" in it is no collation. -->
<#assign grammar = patch(grammar, '("//"|"--")', '"--"')>
<#assign grammar = patch(grammar, '"/*+"', r'"\u0001"')>
<#assign grammar = patch(grammar, "< COLLATION_ID:.*?\\n    >", r'< COLLATION_ID: "\\u0002" >', "rs")>

<#-- The word after the brace of an escape is a token of its own, so any white space may precede it. -->
<#assign grammar = patch(grammar, r"\|   < LBRACE_\w+:.*", "", "r")>

<#-- We never list the expected tokens, so the parser need not track them. -->
<#assign grammar = patch(grammar, "STATIC = false;", "STATIC = false; COMMON_TOKEN_ACTION = true; ERROR_REPORTING = false;")>

<#assign grammar>
${grammar}
<#include "/@includes/statements.ftl">
<#include "/@includes/changes.ftl">
<#include "/@includes/queries.ftl">
<#include "/@includes/pivots.ftl">
<#include "/@includes/expressions.ftl">
<#include "/@includes/calls.ftl">
<#include "/@includes/macros.ftl">
<#include "/@includes/nested.ftl">
<#include "/@includes/escapes.ftl">
</#assign>

<#-- Hundreds of keywords are now unused, and would only slow the lexer's start. -->
<#list grammar?matches(r'\|   < (\w+): "[A-Z][\w-]*" >.*') as keyword>
  <#if !grammar?contains("<${keyword?groups[1]}>")>
    <#assign grammar = patch(grammar, keyword, "")>
  </#if>
<#else>
  <#stop "Nothing in Calcite's grammar looks like the declaration of a keyword">
</#list>
${grammar}
