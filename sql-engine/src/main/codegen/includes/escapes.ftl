<#-- JDBC's escapes, which SQL tools write. They are part of the grammar, so text in quotes is safe. -->

/** Such as {d '2026-03-01'} and {fn ucase(x)}. */
SqlNode ValueEscape() :
{ SqlNode value; DataType type; }
{
    <LBRACE>
    (
        LOOKAHEAD({ Expressions.isWord(getToken(1), "fn") }) <IDENTIFIER> value = EscapedFunction()
    |   type = EscapedType() value = StringLiteral() { value = Cast.literal(type, value); }
    )
    <RBRACE> { return value; }
}

DataType EscapedType() :
{}
{
    LOOKAHEAD({ Expressions.isWord(getToken(1), "d") }) <IDENTIFIER> { return DataType.DATE; }
|   LOOKAHEAD({ Expressions.isWord(getToken(1), "t") }) <IDENTIFIER> { return DataType.TIME; }
|   LOOKAHEAD({ Expressions.isWord(getToken(1), "ts") }) <IDENTIFIER> { return DataType.TIMESTAMP; }
|   LOOKAHEAD({ Expressions.isWord(getToken(1), "call") || getToken(1).kind == HOOK }) ( <IDENTIFIER> | <HOOK> )
    { unsupported("A stored procedure"); return null; }
}

SqlNode EscapedFunction() :
{ SqlNode value, part, unit = new SqlIdentifier("CHARACTERS", getPos()); }
{
    LOOKAHEAD(2) <POSITION> <LPAREN> part = OtherOperation() <IN> value = Value()
    [ <COMMA> unit = SimpleIdentifier() ] <RPAREN>
    { return JdbcFunctions.position(part, value, unit); }
|   value = Value() { return JdbcFunctions.translate(value); }
}

/** {escape '!'}, after the pattern of LIKE. */
SqlNode LikeEscape() :
{ SqlNode character; }
{
    <LBRACE> <ESCAPE> character = OtherOperation() <RBRACE> { return character; }
}

/** {oj a LEFT OUTER JOIN b ON ...} */
SqlNode OuterJoinEscape() :
{ SqlNode joined; }
{
    <LBRACE> { descend(); expect("oj"); } joined = JoinedTables() <RBRACE> { ascend(); return joined; }
}

/** {limit 10 offset 20} */
SqlNode LimitEscape(SqlNode query, SqlNodeList order) :
{ SqlNode fetch, offset = null; }
{
    <LBRACE> <LIMIT> fetch = Value() [ offset = Offset() ] <RBRACE>
    { return Queries.ordered(query, order, offset, fetch); }
}
