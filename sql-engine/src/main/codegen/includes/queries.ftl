<#-- Queries. WITH lists and grouping elements are Calcite's. -->

/** The entry that Calcite's parser interface has. Ours is WholeStatement. */
SqlNode SqlStmt() :
{ SqlNode query; }
{
    query = WholeQuery() { return query; }
}

SqlNode ExplicitTable(SqlParserPos pos) :
{ SqlIdentifier name; }
{
    <TABLE> name = CompoundTableIdentifier() { return Queries.selectAll(name); }
}

SqlNode WholeQuery() :
{ SqlNode query; }
{
    LOOKAHEAD({ Expressions.isWord(getToken(1), "summarize") }) query = Summarize() { return query; }
|   query = OrderedQueryOrExpr(ExprContext.ACCEPT_ALL) { return Queries.require(query); }
}

SqlBinaryOperator BinaryQueryOperator() :
{ boolean all, byName; }
{
    <UNION> all = Quantifier() byName = ByName() { return SetOperations.union(all, byName); }
|   <INTERSECT> all = Quantifier() { return all ? SqlStdOperatorTable.INTERSECT_ALL : SqlStdOperatorTable.INTERSECT; }
|   <EXCEPT> all = Quantifier() { return all ? SqlStdOperatorTable.EXCEPT_ALL : SqlStdOperatorTable.EXCEPT; }
}

boolean Quantifier() :
{}
{
    [ <ALL> { return true; } | <DISTINCT> ] { return false; }
}

boolean ByName() :
{}
{
    [ LOOKAHEAD(1) <BY> { expect("name"); return true; } ] { return false; }
}

void AddWithItem(List<SqlWithItem> items, SqlLiteral recursive) :
{ SqlIdentifier name; SqlNodeList columns; SqlNode query; boolean materialized = false; }
{
    name = SimpleIdentifier() columns = NamesOpt() <AS> [ <NOT> <MATERIALIZED> | <MATERIALIZED> { materialized = true; } ]
    Open() query = WholeQuery() Close() [ LOOKAHEAD(<COMMA> ( <SELECT> | <FROM> )) <COMMA> ]
    { items.add(Queries.withItem(name, columns, query, recursive, materialized)); }
}

SqlSelect SqlSelect() :
{ SqlSelect select; SqlNode node; SqlNodeList list; }
{
    (
        <SELECT> { select = Queries.select(getPos(), SqlNodeList.EMPTY, null); } SelectList(select)
        [ <FROM> node = FromClause() { select.setFrom(node); } ]
    |   <FROM> { select = Queries.select(getPos(), SqlNodeList.EMPTY, null); } node = FromClause() { select.setFrom(node); }
        [ <SELECT> SelectList(select) ]
    )
    [ node = Where() { select.setWhere(node); } ]
    [ list = GroupBy() { select.setGroupBy(Queries.keysByPosition(list, select)); } ]
    [ node = Having() { select.setHaving(node); } ]
    [ list = Window() { select.getWindowList().addAll(list); } ]
    [ node = Qualify() { select.setQualify(node); } ]
    [
        LOOKAHEAD({ getToken(1).kind == USING && select.getFrom() != null })
        <USING> { expect("sample"); } node = Sample(select.getFrom()) { select.setFrom(node); }
    ]
    { return select; }
}

void SelectList(SqlSelect select) :
{ List<SqlNode> items = new ArrayList<SqlNode>(); SqlNodeList keys = SqlNodeList.EMPTY; }
{
    [
        <ALL>
    |   <DISTINCT> [ <ON> <LPAREN> keys = Values() <RPAREN> ]
        { items.add(Construct.DISTINCT.call(getPos(), keys)); }
    ]
    AddSelectItem(items) ( LOOKAHEAD(2) <COMMA> AddSelectItem(items) )* TrailingComma()
    { select.setSelectList(new SqlNodeList(items, getPos())); }
}

void AddSelectItem(List<SqlNode> items) :
{ SqlNode item; SqlIdentifier label = null; Token first = getToken(1); }
{
    ( <STAR> { item = SqlIdentifier.star(getPos()); } | item = Value() )
    (
        LOOKAHEAD({ Queries.isStar(item) }) item = StarChanges(item)
    |   [ <AS> label = Label() | label = SimpleIdentifier() ]
        { item = Queries.labelled(item, label, first, token); }
    )
    { items.add(item); }
}

SqlNode StarChanges(SqlNode star) :
{ SqlNodeList excluded = SqlNodeList.EMPTY, replaced = SqlNodeList.EMPTY, renamed = SqlNodeList.EMPTY; SqlNode name; }
{
    [
        <EXCLUDE>
        ( <LPAREN> excluded = Values() <RPAREN> | name = CompoundIdentifier() { excluded = SqlNodeList.of(name); } )
    ]
    [ <REPLACE> replaced = LabelledItems() ] [ <RENAME> renamed = LabelledItems() ]
    { return Construct.STAR.call(star.getParserPosition(), star, excluded, replaced, renamed); }
}

SqlNodeList LabelledItems() :
{ SqlNodeList items = new SqlNodeList(getPos()); }
{
    <LPAREN> AddLabelledItem(items) ( LOOKAHEAD(2) <COMMA> AddLabelledItem(items) )* TrailingComma() <RPAREN> { return items; }
}

void AddLabelledItem(SqlNodeList items) :
{ SqlNode value; SqlIdentifier label; }
{
    value = Value() [ <AS> ] label = SimpleIdentifier() { items.add(Queries.as(value, label.getSimple())); }
}

/** A name in a place where no keyword can be, so that a reserved word will do. */
SqlIdentifier Label() :
{ SqlIdentifier name; }
{
    name = SimpleIdentifier() { return name; }
|   ( <#list parser.reservedKeywords as keyword><${keyword}><#sep> | </#list> )
    { return new SqlIdentifier(token.image, getPos()); }
}

SqlNode FromClause() :
{ SqlNode from, next; }
{
    from = JoinedTables() ( LOOKAHEAD(2) <COMMA> next = JoinedTables() { from = Queries.comma(from, next); } )*
    TrailingComma() { return from; }
}

SqlNode JoinedTables() :
{ SqlNode joined; }
{
    joined = FromItem()
    ( joined = Join(joined) ( LOOKAHEAD({ Pivots.beginClause(getToken(1), getToken(2)) }) joined = PivotClause(joined) )* )*
    { return joined; }
}

SqlNode Join(SqlNode left) :
{ boolean natural = false, asof = false; JoinType type = JoinType.INNER; SqlParserPos pos; SqlNode right, condition = null; }
{
    [ <NATURAL> { natural = true; } ]
    [
        <CROSS> { type = JoinType.CROSS; }
    |   <POSITIONAL> { unsupported("POSITIONAL JOIN"); }
    |   <ASOF> { asof = true; } [ type = JoinKind() ]
    |   type = JoinKind() [ <ASOF> { asof = true; } ]
    ]
    <JOIN> { pos = getPos(); } right = FromItem()
    [
        LOOKAHEAD({ !natural && type != JoinType.CROSS && (getToken(1).kind == ON || getToken(1).kind == USING) })
        ( <ON> condition = Value() | <USING> condition = ParenthesizedSimpleIdentifierList() )
    ]
    { return Queries.join(pos, left, natural, asof, type, right, condition); }
}

JoinType JoinKind() :
{}
{
    <INNER> { return JoinType.INNER; }
|   <LEFT> [ <OUTER> ] { return JoinType.LEFT; }
|   <RIGHT> [ <OUTER> ] { return JoinType.RIGHT; }
|   <FULL> [ <OUTER> ] { return JoinType.FULL; }
|   <SEMI> { return JoinType.LEFT_SEMI_JOIN; }
|   <ANTI> { return JoinType.LEFT_ANTI_JOIN; }
}

SqlNode FromItem() :
{ boolean lateral = false; SqlNode item; SqlIdentifier name; }
{
    [ <LATERAL> { lateral = true; } ]
    (
        name = CompoundTableIdentifier() ( item = TableFunction(name) | { item = name; } )
    |   <QUOTED_STRING> { item = SqlLiteral.createCharString(SqlParserUtil.parseString(token.image), getPos()); }
    |   Open() item = QueryOrJoin() Close()
    |   item = TableConstructor()
    |   item = OuterJoinEscape()
    )
    item = Aliased(item, lateral)
    [ <TABLESAMPLE> item = Sample(item) ]
    ( LOOKAHEAD({ Pivots.beginClause(getToken(1), getToken(2)) }) item = PivotClause(item) )*
    { return item; }
}

SqlNode Aliased(SqlNode item, boolean lateral) :
{ SqlIdentifier alias = null; SqlNodeList columns = SqlNodeList.EMPTY; }
{
    [
        LOOKAHEAD(1, [ <AS> ] SimpleIdentifier(), { !Pivots.beginClause(getToken(1), getToken(2)) })
        [ <AS> ] alias = SimpleIdentifier() columns = NamesOpt()
    ]
    { return Queries.fromItem(item, alias, columns, lateral); }
}

SqlNode Sample(SqlNode item) :
{ String method = null; }
{
    [ <IDENTIFIER> { method = token.image; } ]
    ( <LPAREN> item = SampleSize(item, method) <RPAREN> | item = SampleSize(item, method) )
    { return item; }
}

SqlNode SampleSize(SqlNode item, String method) :
{ SqlNode size; }
{
    ( size = Number() | size = DynamicParam() )
    [
        ( <PERCENT_REMAINDER> | <ROWS> | LOOKAHEAD({ Expressions.isWord(getToken(1), "percent") }) <IDENTIFIER> )
        { return Samples.of(item, method, size, token.image); }
    ]
    { return Samples.of(item, method, size, null); }
}

/** Which of the two a second parenthesis opens is known only from what follows its end. */
SqlNode QueryOrJoin() :
{ SqlNode item; List<Object> operations = new ArrayList<Object>(); }
{
    LOOKAHEAD(<SELECT> | <FROM> | <VALUES> | <TABLE> | <WITH> | PivotStart()) item = WholeQuery() { return item; }
|   LOOKAHEAD(SummarizeStart(), { Expressions.isWord(getToken(1), "summarize") }) item = Summarize() { return item; }
|   item = JoinedTables() { operations.add(item); }
    ( AddSetOpQuery(operations, ExprContext.ACCEPT_ALL) )*
    item = OrderByLimitOpt(SetOperations.tree(operations)) { return item; }
}

SqlNode TableFunction(SqlIdentifier name) :
{ List<SqlNode> arguments = new ArrayList<SqlNode>(); SqlNode call; }
{
    <LPAREN> [ AddTableArgument(arguments) ( LOOKAHEAD(2) <COMMA> AddTableArgument(arguments) )* TrailingComma() ] <RPAREN>
    { call = FunctionCall.named(name, FunctionCall.of(name.getParserPosition(), Util.last(name.names), arguments)); }
    [
        LOOKAHEAD({ getToken(1).kind == WITH && Expressions.isWord(getToken(2), "ordinality") })
        <WITH> <IDENTIFIER> { call = Generators.withOrdinality(call); }
    ]
    { return call; }
}

void AddTableArgument(List<SqlNode> arguments) :
{ SqlIdentifier name; SqlNode value; }
{
    LOOKAHEAD(2) name = Label() ( <EQ> | <NAMED_ARGUMENT_ASSIGNMENT> | <COLON_EQ> ) value = Value()
    { arguments.add(Expressions.call(SqlStdOperatorTable.ARGUMENT_ASSIGNMENT, value, name)); }
|   value = Value() { arguments.add(value); }
}

SqlNode TableConstructor() :
{ List<SqlNode> rows = new ArrayList<SqlNode>(); SqlParserPos pos; }
{
    <VALUES> { pos = getPos(); } AddRow(rows) ( LOOKAHEAD(2) <COMMA> AddRow(rows) )* TrailingComma()
    { return Expressions.call(pos, SqlStdOperatorTable.VALUES, rows); }
}

void AddRow(List<SqlNode> rows) :
{ SqlParserPos pos; SqlNodeList values; }
{
    <LPAREN> { pos = getPos(); } values = Values() <RPAREN>
    { rows.add(Expressions.call(pos, SqlStdOperatorTable.ROW, values)); }
}

SqlNodeList GroupBy() :
{ List<SqlNode> elements; }
{
    <GROUP> <BY>
    (   <ALL> { return SqlNodeList.of(Construct.ALL.call(getPos())); }
    |   elements = GroupingElementList() { return new SqlNodeList(elements, getPos()); }
    )
}

SqlNode OrderByLimitOpt(SqlNode query) :
{ SqlNodeList order = null; SqlNode offset = null, fetch = null; }
{
    [ order = OrderBy(true) ]
    [
        fetch = Limit() [ offset = Offset() ]
    |   offset = Offset() [ fetch = Limit() ]
    |   query = LimitEscape(query, order) { return query; }
    ]
    { return Queries.ordered(query, order, offset, fetch); }
}

SqlNode Offset() :
{ SqlNode rows; }
{
    <OFFSET> rows = Value() [ <ROW> | <ROWS> ] { return rows; }
}

SqlNode Limit() :
{ SqlNode rows = LITERAL_ONE; }
{
    <LIMIT> ( <ALL> { return SqlLiteral.createNull(getPos()); } | rows = Value() { return rows; } )
|   <FETCH> ( <FIRST> | <NEXT> ) ( LOOKAHEAD(1) ( <ROW> | <ROWS> ) | rows = Value() ( <ROW> | <ROWS> ) )
    ( <ONLY> | <WITH> <TIES> { rows = Construct.WITH_TIES.call(getPos(), rows); } )
    { return rows; }
}

void AddOrderItem(List<SqlNode> items) :
{ SqlNode key; boolean descending = false; Boolean nullsFirst = null; }
{
    ( <ALL> { key = Construct.ALL.call(getPos()); } | key = Value() )
    [ <ASC> | <DESC> { descending = true; } ]
    [ <NULLS> ( <FIRST> { nullsFirst = true; } | <LAST> { nullsFirst = false; } ) ]
    { items.add(new OrderItem(key, descending, nullsFirst == null ? descending : nullsFirst).toNode()); }
}
