<#-- Calls of functions, aggregates and window functions. -->

/** The calls that have keywords among their arguments, or that are not functions at all. */
SqlNode KeywordCall() :
{ SqlNode value, other; SqlNodeList values; DataType type; boolean safe = false; String unit; }
{
    ( <CAST> | <TRY_CAST> { safe = true; } ) <LPAREN> value = Value() <AS> type = Type() <RPAREN>
    { return new Cast(value, type, safe).toNode(); }
|   <EXISTS> <LPAREN> value = WholeQuery() <RPAREN> { return Expressions.call(SqlStdOperatorTable.EXISTS, value); }
|   <ROW> <LPAREN> values = Values() <RPAREN>
    { return Expressions.call(values.getParserPosition(), SqlStdOperatorTable.ROW, values); }
|   <EXTRACT> <LPAREN> ( unit = Identifier() | unit = Text() ) { other = SqlLiteral.createCharString(unit, getPos()); }
    <FROM> value = Value() <RPAREN> { return FunctionCall.of("date_part", other, value); }
|   <POSITION> <LPAREN> other = OtherOperation() <IN> value = Value() <RPAREN>
    { return FunctionCall.of("strpos", value, other); }
|   <TRIM> <LPAREN> value = TrimArguments() <RPAREN> { return value; }
}

SqlNode TrimArguments() :
{ String function = "btrim"; SqlNode first, second; }
{
    [ LOOKAHEAD(1) ( <BOTH> | <LEADING> { function = "ltrim"; } | <TRAILING> { function = "rtrim"; } ) ]
    [ <FROM> ] first = Value()
    [
        <FROM> second = Value() { return FunctionCall.of(function, second, first); }
    |   <COMMA> second = Value() { return FunctionCall.of(function, first, second); }
    ]
    { return FunctionCall.of(function, first); }
}

SqlNode Call(String name, SqlParserPos pos) :
{
    List<SqlNode> arguments = new ArrayList<SqlNode>();
    boolean distinct = false, ignoreNulls = false, withinGroup = false;
    SqlNodeList order = SqlNodeList.EMPTY;
    SqlNode filter = null, window = null;
}
{
    <LPAREN>
    [
        <STAR> { arguments.add(SqlIdentifier.star(getPos())); }
    |   [ <ALL> | <DISTINCT> { distinct = true; } ] AddArguments(name, arguments)
        [
            order = OrderBy(true) [ ignoreNulls = IgnoreNulls() ]
        |   ignoreNulls = IgnoreNulls() [ order = OrderBy(true) ]
        ]
    ]
    <RPAREN>
    [ LOOKAHEAD(2) <WITHIN> <GROUP> <LPAREN> order = OrderBy(true) <RPAREN> { withinGroup = true; } ]
    [ LOOKAHEAD(2) <FILTER> <LPAREN> [ <WHERE> ] filter = Value() <RPAREN> ]
    // Without OVER, the words belong to an enclosing call, as in LAG(ABS(x) IGNORE NULLS).
    [ LOOKAHEAD(IgnoreNulls() <OVER>) ignoreNulls = IgnoreNulls() ]
    [ LOOKAHEAD(2) <OVER> ( window = WindowDefinition() | window = SimpleIdentifier() ) ]
    {
        name = name.toLowerCase(Locale.ROOT);
        Intervals.readUnit(name, arguments);
        return Intervals.isAddition(name, arguments) && window == null && filter == null
            ? Intervals.addition(arguments)
            : new FunctionCall(pos, name, false, arguments, distinct, ignoreNulls, withinGroup, order, filter, window)
                .toNode();
    }
}

/** FROM, FOR and PLACING stand for commas, as in SUBSTRING and OVERLAY. */
void AddArguments(String function, List<SqlNode> arguments) :
{ SqlNode argument; }
{
    { takesArrow = false; } argument = Argument() { arguments.add(argument); }
    (
        LOOKAHEAD(1, <COMMA> | <FROM> | <PLACING> | <FOR>, { getToken(2).kind != RPAREN })
        ( <COMMA> | <FROM> | <PLACING> | <FOR> { if (arguments.size() == 1) { arguments.add(LITERAL_ONE); } } )
        { takesArrow = arguments.size() == 1 && LambdaSyntax.isTakenBy(function); }
        argument = Argument() { arguments.add(argument); }
    )*
    TrailingComma()
}

boolean IgnoreNulls() :
{}
{
    <IGNORE> <NULLS> { return true; }
|   <RESPECT> <NULLS> { return false; }
}

void AddWindowSpec(List<SqlNode> windows) :
{ SqlIdentifier name; SqlNode window; }
{
    name = SimpleIdentifier() <AS> window = WindowDefinition()
    { windows.add(Expressions.call(SqlStdOperatorTable.AS, window, name)); }
}

SqlNode WindowDefinition() :
{
    SqlParserPos pos;
    SqlIdentifier base = null;
    SqlNodeList partition = SqlNodeList.EMPTY, order = SqlNodeList.EMPTY;
    WindowSpec.Unit unit = null;
    SqlNode lower = null, upper = null;
    SqlLiteral exclusion = null;
}
{
    <LPAREN> { pos = getPos(); }
    [
        LOOKAHEAD({ getToken(1).kind == IDENTIFIER || getToken(1).kind == QUOTED_IDENTIFIER || getToken(2).kind == RPAREN && getToken(1).kind != RPAREN })
        base = SimpleIdentifier()
    ]
    [ <PARTITION> <BY> partition = Values() ]
    [ order = OrderBy(true) ]
    [
        (   <ROWS> { unit = WindowSpec.Unit.ROWS; }
        |   <RANGE> { unit = WindowSpec.Unit.RANGE; }
        |   <GROUPS> { unit = WindowSpec.Unit.GROUPS; }
        )
        ( <BETWEEN> lower = WindowRange() <AND> upper = WindowRange() | lower = WindowRange() )
        exclusion = WindowExclusion()
    ]
    <RPAREN>
    { return new WindowSpec(pos, base, partition, order, unit, lower, upper, exclusion).toNode(); }
}
