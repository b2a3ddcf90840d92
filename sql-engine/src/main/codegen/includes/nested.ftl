<#-- Nested types, their literals and subscripts, and lambdas. -->

DataType Type() :
{ DataType type; }
{
    { descend(); }
    (
        LOOKAHEAD({ getToken(2).kind == LPAREN && TypeNames.isNested(getToken(1).image) }) type = NestedType()
    |   type = SimpleType()
    )
    // A length is accepted and ignored, as in PostgreSQL.
    (
        LOOKAHEAD(2) <LBRACKET> [ <UNSIGNED_INTEGER_LITERAL> ] <RBRACKET> { type = DataType.list(type); }
    )*
    [
        LOOKAHEAD({ Expressions.isWord(getToken(1), "array") }) <IDENTIFIER>
        [ LOOKAHEAD(2) <LBRACKET> <UNSIGNED_INTEGER_LITERAL> <RBRACKET> ] { type = DataType.list(type); }
    ]
    { ascend(); return type; }
}

DataType NestedType() :
{ List<String> names = new ArrayList<String>(); List<DataType> types = new ArrayList<DataType>(); Token kind; }
{
    ( kind = <IDENTIFIER> | kind = <ROW> ) <LPAREN> AddPartType(kind, names, types)
    ( LOOKAHEAD(2) <COMMA> AddPartType(kind, names, types) )* [ <COMMA> ] <RPAREN>
    { return TypeNames.nested(kind, names, types); }
}

void AddPartType(Token kind, List<String> names, List<DataType> types) :
{ SqlIdentifier name; DataType type; }
{
    [ LOOKAHEAD({ TypeNames.hasNames(kind) }) name = Label() { names.add(name.getSimple()); } ]
    type = Type() { types.add(type); }
}

/** What may follow a value: casts, subscripts, slices and fields. */
SqlNode Postfixed() :
{ SqlNode value; DataType type; String field; }
{
    value = Primary()
    (
        LOOKAHEAD(1, { !Expressions.beginsStep(getToken(1), getToken(2)) })
        (
            <DOUBLE_COLON> type = Type() { value = new Cast(value, type, false).toNode(); }
        |   <LBRACKET> value = Subscript(value) <RBRACKET>
        |   <DOT> field = Identifier()
            { value = FunctionCall.of("[]", value, SqlLiteral.createCharString(field, getPos())); }
        )
    )*
    { return value; }
}

SqlNode Subscript(SqlNode value) :
{ SqlNode first = null, last = null, step = null; }
{
    (
        LOOKAHEAD({ getToken(1).kind != COLON && getToken(1).kind != DOUBLE_COLON }) first = Value()
    )?
    (
        <DOUBLE_COLON> step = Value()
    |   <COLON> [ LOOKAHEAD(<MINUS> <COLON>) <MINUS> | last = Value() ] [ <COLON> step = Value() ]
    |   { return FunctionCall.of("[]", value, first); }
    )
    { return Expressions.slice(value, first, last, step); }
}

/** [1, 2], or [x + 1 FOR x IN list IF x > 0] */
SqlNode ListLiteral() :
{ List<SqlNode> values = new ArrayList<SqlNode>(); SqlParserPos pos; SqlNode value, list, condition = null; List<SqlNode> names = new ArrayList<SqlNode>(); }
{
    <LBRACKET> { pos = getPos(); }
    [
        value = Value() { values.add(value); }
        (
            <FOR> AddSimpleIdentifiers(names) <IN> list = Value() [ <IF> condition = Value() ] <RBRACKET>
            { return LambdaSyntax.comprehension(value, names, list, condition); }
        |   ( LOOKAHEAD(2) <COMMA> value = Value() { values.add(value); } )* [ <COMMA> ]
        )
    ]
    <RBRACKET> { return FunctionCall.of(pos, "list_value", values); }
}

/** ARRAY(SELECT ...) */
SqlNode ListOfQuery() :
{ SqlParserPos pos; SqlNode query; }
{
    <IDENTIFIER> { pos = getPos(); } Open() query = WholeQuery() Close()
    { return Construct.LIST_OF_QUERY.call(pos, query); }
}

/** {'a': 1, b: 2} */
SqlNode StructLiteral() :
{ List<SqlNode> parts = new ArrayList<SqlNode>(); SqlParserPos pos; }
{
    <LBRACE> { pos = getPos(); } AddField(parts) ( LOOKAHEAD(2) <COMMA> AddField(parts) )* [ <COMMA> ] <RBRACE>
    { return FunctionCall.of(pos, "named_struct", parts); }
}

void AddField(List<SqlNode> parts) :
{ SqlNode name, value; }
{
    (
        name = StringLiteral()
    |   name = Label() { name = SqlLiteral.createCharString(((SqlIdentifier) name).getSimple(), getPos()); }
    )
    <COLON> value = Value() { parts.add(name); parts.add(value); }
}

/** MAP {'a': 1} */
SqlNode MapLiteral() :
{ List<SqlNode> parts = new ArrayList<SqlNode>(); SqlParserPos pos; }
{
    <IDENTIFIER> { pos = getPos(); } <LBRACE>
    [ AddEntry(parts) ( LOOKAHEAD(2) <COMMA> AddEntry(parts) )* [ <COMMA> ] ] <RBRACE>
    { return FunctionCall.of(pos, "{=}", parts); }
}

void AddEntry(List<SqlNode> parts) :
{ SqlNode key, value; }
{
    key = Value() <COLON> value = Value() { parts.add(key); parts.add(value); }
}

/** A value, a value with a name, or a lambda, whose arrow form only some places take. */
SqlNode Argument() :
{ List<SqlNode> names = new ArrayList<SqlNode>(); SqlNode value; }
{
    LOOKAHEAD({ getToken(2).kind == COLON_EQ || getToken(2).kind == NAMED_ARGUMENT_ASSIGNMENT })
    { SqlIdentifier name; } name = Label() ( <COLON_EQ> | <NAMED_ARGUMENT_ASSIGNMENT> ) value = Value()
    { return Expressions.call(SqlStdOperatorTable.ARGUMENT_ASSIGNMENT, value, name); }
|   LOOKAHEAD(<IDENTIFIER> SimpleIdentifier() ( <COMMA> | <COLON> ), { Expressions.isWord(getToken(1), "lambda") })
    <IDENTIFIER> AddSimpleIdentifiers(names) <COLON> value = Value() { return LambdaSyntax.of(names, value); }
|   LOOKAHEAD(( SimpleIdentifier() | ParenthesizedSimpleIdentifierList() ) <LAMBDA>, { takesArrow })
    ( value = SimpleIdentifier() { names.add(value); } | <LPAREN> AddSimpleIdentifiers(names) <RPAREN> )
    <LAMBDA> value = Value() { return LambdaSyntax.of(names, value); }
|   value = Value() { return value; }
}
