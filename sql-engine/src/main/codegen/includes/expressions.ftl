<#-- Expressions, from the loosest operators to the tightest, with PostgreSQL's precedence. -->

/** How Calcite's productions ask for an expression. */
SqlNode Expression(ExprContext context) :
{ SqlNode value; }
{
    value = Value() { return value; }
}

SqlNodeList Values() :
{ List<SqlNode> values = new ArrayList<SqlNode>(); SqlNode value; }
{
    value = Value() { values.add(value); } ( LOOKAHEAD(2) <COMMA> value = Value() { values.add(value); } )*
    TrailingComma() { return new SqlNodeList(values, values.get(0).getParserPosition()); }
}

void TrailingComma() : {} { [ LOOKAHEAD(1) <COMMA> ] }

JAVACODE void descend() {
    StatementLimits.checkNesting(++nesting, getPos());
}

JAVACODE void ascend() {
    nesting--;
}

void Open() : {} { <LPAREN> { descend(); } }

void Close() : {} { <RPAREN> { ascend(); } }

SqlNode Value() :
{ List<SqlNode> terms = new ArrayList<SqlNode>(); SqlNode term; }
{
    term = Conjunction() { terms.add(term); } ( <OR> term = Conjunction() { terms.add(term); } )*
    { return Expressions.chain(SqlStdOperatorTable.OR, terms); }
}

SqlNode Conjunction() :
{ List<SqlNode> terms = new ArrayList<SqlNode>(); SqlNode term; }
{
    term = Negation() { terms.add(term); } ( <AND> term = Negation() { terms.add(term); } )*
    { return Expressions.chain(SqlStdOperatorTable.AND, terms); }
}

SqlNode Negation() :
{ SqlNode value; }
{
    <NOT> { descend(); } value = Negation() { ascend(); return Expressions.call(SqlStdOperatorTable.NOT, value); }
|   value = Comparison() { return value; }
}

SqlNode Comparison() :
{ SqlNode left, right; SqlOperator operator; }
{
    left = Predicate()
    (
        operator = ComparisonOperator()
        (
            ( <ANY> | <SOME> ) right = Candidates() { operator = SqlStdOperatorTable.some(operator.kind); }
        |   <ALL> right = Candidates() { operator = SqlStdOperatorTable.all(operator.kind); }
        |   right = Predicate()
        )
        { left = Expressions.call(operator, left, right); }
    |   <IS> left = Test(left)
    |   <ISNULL> { left = Expressions.call(SqlStdOperatorTable.IS_NULL, left); }
    |   ( <NOTNULL> | LOOKAHEAD(2) <NOT> <NULL> ) { left = Expressions.call(SqlStdOperatorTable.IS_NOT_NULL, left); }
    )*
    { return left; }
}

SqlOperator ComparisonOperator() :
{}
{
    ( <EQ> | <DOUBLE_EQ> ) { return SqlStdOperatorTable.EQUALS; }
|   ( <NE> | <NE2> ) { return SqlStdOperatorTable.NOT_EQUALS; }
|   <LT> { return SqlStdOperatorTable.LESS_THAN; }
|   <LE> { return SqlStdOperatorTable.LESS_THAN_OR_EQUAL; }
|   <GT> { return SqlStdOperatorTable.GREATER_THAN; }
|   <GE> { return SqlStdOperatorTable.GREATER_THAN_OR_EQUAL; }
}

SqlNode Test(SqlNode value) :
{ boolean not = false; SqlNode other; }
{
    [ <NOT> { not = true; } ]
    (
        ( <NULL> | <UNKNOWN> )
        { return Expressions.call(not ? SqlStdOperatorTable.IS_NOT_NULL : SqlStdOperatorTable.IS_NULL, value); }
    |   <TRUE> { return Expressions.call(not ? SqlStdOperatorTable.IS_NOT_TRUE : SqlStdOperatorTable.IS_TRUE, value); }
    |   <FALSE> { return Expressions.call(not ? SqlStdOperatorTable.IS_NOT_FALSE : SqlStdOperatorTable.IS_FALSE, value); }
    |   <DISTINCT> <FROM> other = Predicate()
        {
            return Expressions.call(
                not ? SqlStdOperatorTable.IS_NOT_DISTINCT_FROM : SqlStdOperatorTable.IS_DISTINCT_FROM, value, other);
        }
    )
}

SqlNode Predicate() :
{ SqlNode value, other, upper; boolean not = false, symmetric = false; }
{
    value = OtherOperation()
    [
        LOOKAHEAD(2)
        [ <NOT> { not = true; } ]
        (
            <IN>
            (
                LOOKAHEAD(1) other = Candidates() { value = Expressions.call(SqlStdOperatorTable.IN, value, other); }
            |   other = OtherOperation() { value = FunctionCall.of("contains", other, value); }
            )
        |   <BETWEEN> [ LOOKAHEAD(1) <SYMMETRIC> { symmetric = true; } ]
            other = OtherOperation() <AND> upper = OtherOperation()
            {
                value = Expressions.call(
                    symmetric ? SqlStdOperatorTable.SYMMETRIC_BETWEEN : SqlStdOperatorTable.BETWEEN, value, other, upper);
            }
        |   <LIKE> value = Pattern("like", value)
        |   <ILIKE> value = Pattern("ilike", value)
        |   <SIMILAR> <TO> value = Pattern("similar_to", value)
        )
        { value = not ? Expressions.call(SqlStdOperatorTable.NOT, value) : value; }
    ]
    [ LOOKAHEAD(2) <OVERLAPS> other = Parenthesized() { value = Expressions.overlaps(value, other); } ]
    { return value; }
}

SqlNode Pattern(String function, SqlNode text) :
{ SqlNode pattern, escape; }
{
    pattern = OtherOperation()
    [
        LOOKAHEAD(2) ( <ESCAPE> escape = OtherOperation() | escape = LikeEscape() )
        { return FunctionCall.of(function, text, pattern, escape); }
    ]
    { return FunctionCall.of(function, text, pattern); }
}

/** A subquery, or a list of values. */
SqlNode Candidates() :
{ SqlNodeList list = new SqlNodeList(getPos()); }
{
    Open() [ list = QueryOrValues() ] Close()
    { return list.size() == 1 && list.get(0).isA(SqlKind.QUERY) ? list.get(0) : list; }
}

SqlNodeList QueryOrValues() :
{ SqlNode first; SqlNodeList list; }
{
    first = OrderedQueryOrExpr(ExprContext.ACCEPT_ALL)
    ( LOOKAHEAD(2) <COMMA> list = Values() | TrailingComma() { list = new SqlNodeList(first.getParserPosition()); } )
    { list.add(0, first); return list; }
}

SqlNode OtherOperation() :
{ SqlNode left, right; Token operator; }
{
    left = Sum()
    (
        ( <CONCAT> | <AMPERSAND> | <VERTICAL_BAR> | <LEFTSHIFT> | <RIGHTSHIFT> | <TILDE> | <OTHER_MATCH>
        | <LAMBDA> | <NESTED_OPERATOR> )
        { operator = token; } right = Sum() { left = Expressions.infix(operator.image, left, right); }
    )*
    { return left; }
}

SqlNode Sum() :
{ SqlNode left, right; SqlOperator operator; }
{
    left = Product()
    (
        ( <PLUS> { operator = SqlStdOperatorTable.PLUS; } | <MINUS> { operator = SqlStdOperatorTable.MINUS; } )
        right = Product() { left = Expressions.call(operator, left, right); }
    )*
    { return left; }
}

SqlNode Product() :
{ SqlNode left, right; SqlOperator operator; }
{
    left = Power()
    (
        (   <STAR> { operator = SqlStdOperatorTable.MULTIPLY; }
        |   ( <SLASH> | <DOUBLE_SLASH> ) { operator = SqlStdOperatorTable.DIVIDE; }
        |   <PERCENT_REMAINDER> { operator = SqlStdOperatorTable.MOD; }
        )
        right = Power() { left = Expressions.call(operator, left, right); }
    )*
    { return left; }
}

SqlNode Power() :
{ SqlNode left, right; }
{
    left = Zoned() ( ( <CARET> | <DOUBLE_STAR> ) right = Zoned() { left = FunctionCall.of("power", left, right); } )*
    { return left; }
}

SqlNode Zoned() :
{ SqlNode value, zone; }
{
    value = Prefixed()
    ( LOOKAHEAD(2) <AT> <TIME> <ZONE> zone = Prefixed() { value = FunctionCall.of("timezone", zone, value); } )*
    { return value; }
}

SqlNode Prefixed() :
{ SqlNode value; SqlParserPos pos; }
{
    { descend(); }
    (
        <MINUS> { pos = getPos(); } value = Prefixed() { value = Expressions.negative(pos, value); }
    |   <PLUS> value = Prefixed() { value = Expressions.call(SqlStdOperatorTable.UNARY_PLUS, value); }
    |   <TILDE> value = Prefixed() { value = FunctionCall.of("~", value); }
    |   value = Postfixed()
    )
    { ascend(); return value; }
}

SqlNode Primary() :
{ SqlNode value; DataType type; }
{
    (
        value = Number()
    |   value = StringLiteral()
    |   <NULL> { value = SqlLiteral.createNull(getPos()); }
    |   ( <TRUE> | <FALSE> ) { value = SqlLiteral.createBoolean(token.kind == TRUE, getPos()); }
    |   value = DynamicParam()
    |   <NUMBERED_HOOK> { value = new SqlDynamicParam(Integer.parseInt(token.image.substring(1)) - 1, getPos()); }
    |   value = Default()
    |   value = Parenthesized()
    |   value = CaseExpression()
    |   LOOKAHEAD(<LBRACE> ( Label() | StringLiteral() ) <COLON>) value = StructLiteral()
    |   value = ValueEscape()
    |   value = ListLiteral()
    |   LOOKAHEAD(<IDENTIFIER> <LBRACKET>, { Expressions.isWord(getToken(1), "array") }) <IDENTIFIER> value = ListLiteral()
    |   LOOKAHEAD(<IDENTIFIER> <LPAREN>, { Expressions.isWord(getToken(1), "array") }) value = ListOfQuery()
    |   LOOKAHEAD(<IDENTIFIER> <LBRACE>, { Expressions.isWord(getToken(1), "map") }) value = MapLiteral()
    |   LOOKAHEAD(2) value = Interval()
    |   LOOKAHEAD(2) value = KeywordCall()
    |   LOOKAHEAD(SimpleType() <QUOTED_STRING>) type = SimpleType() value = StringLiteral()
        { value = Cast.literal(type, value); }
    |   { SqlIdentifier name; } name = CompoundIdentifier() { value = name; }
        [ value = Call(Util.last(name.names), name.getParserPosition()) { value = FunctionCall.named(name, value); } ]
    |   ( <LEFT> | <RIGHT> ) value = Call(token.image, getPos())
    )
    { return value; }
}

SqlNode Number() :
{ SqlNode number; }
{
    { Expressions.checkNumber(getToken(1), getToken(2)); }
    number = UnsignedNumericLiteral() { return number; }
}

String Text() :
{ SqlNode literal; }
{
    literal = StringLiteral() { return Expressions.text(literal); }
}

/** A subquery, a row, or a value in parentheses. */
SqlNode Parenthesized() :
{ SqlParserPos pos; SqlNodeList values; }
{
    <LPAREN> { pos = getPos(); } values = QueryOrValues() <RPAREN>
    { return values.size() == 1 ? values.get(0) : Expressions.call(pos, SqlStdOperatorTable.ROW, values); }
}

SqlNode CaseExpression() :
{ SqlParserPos pos; SqlNode subject = null, value, otherwise = null; SqlNodeList tests, results; }
{
    <CASE> { pos = getPos(); tests = new SqlNodeList(pos); results = new SqlNodeList(pos); }
    [ subject = Value() ]
    ( <WHEN> value = Value() { tests.add(value); } <THEN> value = Value() { results.add(value); } )+
    [ <ELSE> otherwise = Value() ] <END>
    { return new SqlCase(pos, subject, tests, results, otherwise); }
}

SqlNode Interval() :
{ SqlNode amount; String unit = null; boolean compound = false; }
{
    <INTERVAL> ( amount = StringLiteral() | amount = Number() | amount = Parenthesized() | amount = DynamicParam() )
    [
        LOOKAHEAD({ Intervals.isUnit(getToken(1).image) }) <IDENTIFIER> { unit = token.image; } Precision()
        [ LOOKAHEAD(2) <TO> <IDENTIFIER> Precision() { compound = true; } ]
    ]
    { return Intervals.of(amount, unit, compound); }
}

List<Integer> Precision() :
{ List<Integer> numbers = new ArrayList<Integer>(); int number; }
{
    [
        LOOKAHEAD(2) <LPAREN> number = UnsignedIntLiteral() { numbers.add(number); }
        [ <COMMA> number = UnsignedIntLiteral() { numbers.add(number); } ] <RPAREN>
    ]
    { return numbers; }
}

DataType SimpleType() :
{ String name; SqlParserPos pos; List<Integer> numbers; boolean zoned = false; }
{
    ( <IDENTIFIER> | <TIME> | <INTERVAL> ) { name = token.image; pos = getPos(); }
    [ LOOKAHEAD(1) ( <PRECISION> | <VARYING> ) ]
    numbers = Precision()
    [ LOOKAHEAD(2) ( <WITH> { zoned = true; } | <WITHOUT> ) <TIME> <ZONE> ]
    { return TypeNames.resolve(pos, name, numbers, zoned); }
}
