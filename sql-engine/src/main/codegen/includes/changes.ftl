<#-- Statements that change rows. -->

Statement Insert(SqlNodeList with) :
{ TableName table; String alias; SqlNodeList columns; boolean byName, overriding; SqlNode source; OnConflict conflict = null; }
{
    <INSERT> [ <OR> ( <REPLACE> { conflict = OnConflict.REPLACE; } | <IGNORE> { conflict = OnConflict.IGNORE; } ) ]
    <INTO> table = TableName() { alias = table.name(); } [ <AS> alias = Identifier() ]
    byName = ByNameOrPosition() { columns = byName ? SqlNodeList.EMPTY : NamesOpt(); } overriding = Overriding()
    (
        LOOKAHEAD(2) <DEFAULT_> <VALUES> { source = null; }
    |   source = WholeQuery() { source = Queries.with(with, source); }
    )
    [ LOOKAHEAD({ conflict == null && getToken(1).kind == ON }) conflict = OnConflict() ]
    {
        Target target = new Target(with, table, alias, null, null, Returning());
        return new Insert(target, SqlIdentifier.simpleNames(columns), byName, overriding, source, conflict);
    }
}

boolean ByNameOrPosition() :
{ boolean byName = false; }
{
    ( LOOKAHEAD(2) <BY> <POSITION> | byName = ByName() ) { return byName; }
}

boolean Overriding() :
{}
{
    [
        LOOKAHEAD({ Expressions.isWord(getToken(1), "overriding") })
        <IDENTIFIER> { expect("system"); expect("value"); return true; }
    ]
    { return false; }
}

OnConflict OnConflict() :
{ List<String> columns = Collections.emptyList(); String constraint = null; List<Assignment> assignments; SqlNode where = null; }
{
    <ON> { expect("conflict"); } [ columns = Names() | <ON> <CONSTRAINT> constraint = Identifier() ] { expect("do"); }
    (
        <UPDATE> <SET> assignments = Assignments() [ where = Where() ]
    |   { expect("nothing"); assignments = Collections.emptyList(); }
    )
    { return new OnConflict(columns, constraint, false, assignments, where); }
}

List<SqlNode> Returning() :
{ List<SqlNode> items = new ArrayList<SqlNode>(); }
{
    [ <RETURNING> AddSelectItem(items) ( <COMMA> AddSelectItem(items) )* ] { return items; }
}

String TargetAlias(TableName table) :
{ String alias = table.name(); }
{
    [ LOOKAHEAD(1, [ <AS> ] Identifier(), { getToken(1).kind != SET }) [ <AS> ] alias = Identifier() ]
    { return alias; }
}

Statement Update(SqlNodeList with) :
{
    TableName table;
    String alias;
    List<Assignment> assignments;
    SqlNode from = null, where = null;
}
{
    <UPDATE> table = TableName() alias = TargetAlias(table)
    <SET> assignments = Assignments()
    [ <FROM> from = FromClause() ] [ where = Where() ]
    { return new Update(new Target(with, table, alias, from, where, Returning()), assignments); }
}

List<Assignment> Assignments() :
{ List<Assignment> assignments = new ArrayList<Assignment>(); }
{
    AddAssignment(assignments) ( <COMMA> AddAssignment(assignments) )* { return assignments; }
}

void AddAssignment(List<Assignment> assignments) :
{ String column; SqlNode value; List<String> columns; }
{
    column = Identifier() <EQ> value = Value() { assignments.add(new Assignment(column, value)); }
|   columns = Names() <EQ> value = Value() { assignments.addAll(Definitions.assignments(columns, value)); }
}

Statement Delete(SqlNodeList with) :
{ TableName table; String alias; SqlNode from = null, where = null; }
{
    <DELETE> <FROM> table = TableName() alias = TargetAlias(table)
    [ <USING> from = FromClause() ] [ where = Where() ]
    { return new Delete(new Target(with, table, alias, from, where, Returning())); }
}

Statement Truncate() :
{ TableName table; boolean restart = false; }
{
    <TRUNCATE> [ <TABLE> ] table = TableName()
    [
        LOOKAHEAD({ Expressions.isWord(getToken(2), "identity") })
        { restart = Expressions.isWord(getToken(1), "restart"); expect(restart ? "restart" : "continue"); } <IDENTIFIER>
    ]
    { return new Truncate(table, restart); }
}

Statement Merge(SqlNodeList with) :
{ TableName table; String alias; SqlNode source, on; List<MergeClause> clauses = new ArrayList<MergeClause>(); }
{
    <MERGE> <INTO> table = TableName() alias = TargetAlias(table)
    <USING> source = JoinedTables() ( <ON> on = Value() | <USING> on = ParenthesizedSimpleIdentifierList() )
    ( AddMergeClause(clauses) )+
    { return new Merge(new Target(with, table, alias, source, on, Returning()), clauses); }
}

void AddMergeClause(List<MergeClause> clauses) :
{ SqlParserPos place; Match match; SqlNode condition = null, message = null; Verb verb; Row row = Row.NONE; }
{
    <WHEN> { place = getPos(); } match = Match() [ <AND> condition = Value() ] <THEN>
    (
        <UPDATE> { verb = Verb.UPDATE; } row = UpdatedRow()
    |   <INSERT> { verb = Verb.INSERT; } row = InsertedRow()
    |   <DELETE> { verb = Verb.DELETE; }
    |   LOOKAHEAD({ Expressions.isWord(getToken(1), "error") }) <IDENTIFIER> { verb = Verb.ERROR; }
        [ LOOKAHEAD(1) message = Value() { row = Row.of(Collections.<String>emptyList(), Collections.singletonList(message), false); } ]
    |   { expect("do"); expect("nothing"); verb = Verb.NOTHING; }
    )
    { new MergeClause(place, match, condition, verb, row).addTo(clauses); }
}

Match Match() :
{}
{
    <NOT> { expect("matched"); }
    [
        <BY>
        {
            if (Expressions.isWord(getToken(1), "source")) {
                getNextToken();
                return Match.TARGET_ONLY;
            }
            expect("target");
        }
    ]
    { return Match.SOURCE_ONLY; }
|   { expect("matched"); return Match.BOTH; }
}

Row UpdatedRow() :
{ List<Assignment> assignments; boolean byName; }
{
    <SET> ( <STAR> { return Row.ofSource(false); } | assignments = Assignments() { return Row.of(assignments, false); } )
|   byName = ByNameOrPosition() { return Row.ofSource(byName); }
}

Row InsertedRow() :
{ List<String> columns = Collections.emptyList(); List<SqlNode> values = new ArrayList<SqlNode>(); boolean flag; }
{
    <DEFAULT_> <VALUES> { return Row.NONE; }
|   LOOKAHEAD({ getToken(1).kind == LPAREN || getToken(1).kind == VALUES || Expressions.isWord(getToken(1), "overriding") })
    [ columns = Names() ] flag = Overriding()
    <VALUES> <LPAREN> AddValue(values) ( <COMMA> AddValue(values) )* <RPAREN>
    { return Row.of(columns, values, flag); }
|   flag = ByNameOrPosition() [ <STAR> ] { return Row.ofSource(flag); }
}

void AddValue(List<SqlNode> values) :
{ SqlNode value; }
{
    value = Value() { values.add(value); }
}
