<#-- PIVOT and UNPIVOT, as DuckDB's statements and as the standard's clauses. Neither is a keyword. -->

void PivotStart() : {} { LOOKAHEAD({ Pivots.beginsStatement(getToken(1), token_source) }) <IDENTIFIER> }

SqlNode PivotStatement() :
{ SqlNode source; Token word; SqlNodeList keys = SqlNodeList.EMPTY, groups, columns, values; SqlIdentifier name; Pivots.Measures measures = new Pivots.Measures(); }
{
    word = <IDENTIFIER> source = FromItem()
    (
        LOOKAHEAD({ Expressions.isWord(word, "pivot") })
        [ <ON> { keys = new SqlNodeList(getPos()); } AddPivotKey(keys) ( LOOKAHEAD(2) <COMMA> AddPivotKey(keys) )* TrailingComma() ]
        [ <USING> Measures(measures) ] groups = PivotGroups()
        { return Pivots.pivot(word, source, keys, measures, groups); }
    |   <ON> columns = PivotEntries()
        { name = new SqlIdentifier("name", getPos()); values = SqlNodeList.of(new SqlIdentifier("value", getPos())); }
        [
            <INTO> { expect("name"); } name = Label()
            ( <VALUES> | { expect("value"); } ) values = ValueNames()
        ]
        { return Pivots.unpivot(word, source, columns, name, values, false); }
    )
}

/** The clause, and the alias of its result. */
SqlNode PivotClause(SqlNode source) :
{
    Token word; SqlNode query; SqlNodeList keys, groups, columns, values; SqlIdentifier name;
    Pivots.Measures measures = new Pivots.Measures(); boolean keepsNulls = false;
}
{
    word = <IDENTIFIER>
    (
        LOOKAHEAD({ Expressions.isWord(word, "pivot") })
        Open() Measures(measures) <FOR> { keys = new SqlNodeList(getPos()); } ( AddPivotKey(keys) )+
        groups = PivotGroups() Close()
        { query = Pivots.pivot(word, source, keys, measures, groups); }
    |   [ ( <EXCLUDE> | <IDENTIFIER> { keepsNulls = true; } ) <NULLS> ]
        Open() values = ValueNames() <FOR> name = SimpleIdentifier() <IN> <LPAREN> columns = PivotEntries() <RPAREN> Close()
        { query = Pivots.unpivot(word, source, columns, name, values, keepsNulls); }
    )
    query = Aliased(query, false) { return query; }
}

void Measures(Pivots.Measures measures) :
{}
{
    AddMeasure(measures) ( LOOKAHEAD(2) <COMMA> AddMeasure(measures) )* TrailingComma()
}

void AddMeasure(Pivots.Measures measures) :
{ SqlNode value; SqlIdentifier label = null; Token first = getToken(1); }
{
    value = Value() [ <AS> label = Label() | label = SimpleIdentifier() ]
    { measures.add(Queries.labelled(value, label, first, token), label != null); }
}

void AddPivotKey(SqlNodeList keys) :
{ SqlNode key, values = SqlNodeList.EMPTY; }
{
    key = OtherOperation()
    [
        <IN> Open()
        (   <ANY>
        |   LOOKAHEAD(<SELECT> | <FROM> | <VALUES> | <TABLE> | <WITH>) values = WholeQuery()
        |   values = PivotEntries()
        )
        Close()
    ]
    { keys.add(SqlNodeList.of(key, values)); }
}

SqlNodeList PivotGroups() :
{ SqlNodeList groups = new SqlNodeList(getPos()); }
{
    [ <GROUP> <BY> AddSelectItem(groups) ( LOOKAHEAD(2) <COMMA> AddSelectItem(groups) )* TrailingComma() ]
    { return groups; }
}

/** The values that become columns, or the columns that become values. */
SqlNodeList PivotEntries() :
{ SqlNodeList entries = new SqlNodeList(getPos()); }
{
    AddPivotEntry(entries) ( LOOKAHEAD(2) <COMMA> AddPivotEntry(entries) )* TrailingComma() { return entries; }
}

void AddPivotEntry(SqlNodeList entries) :
{ SqlNode entry; SqlIdentifier label; String text; }
{
    (
        LOOKAHEAD({ Expressions.isWord(getToken(1), "columns") && getToken(2).kind == LPAREN && getToken(3).kind == STAR })
        <IDENTIFIER> <LPAREN> <STAR> entry = StarChanges(SqlIdentifier.star(getPos())) <RPAREN>
    |   <STAR> entry = StarChanges(SqlIdentifier.star(getPos()))
    |   entry = Value()
        [
            LOOKAHEAD(2) [ <AS> ] text = Text() { entry = Queries.as(entry, text); }
        |   ( <AS> label = Label() | label = SimpleIdentifier() ) { entry = Queries.as(entry, label.getSimple()); }
        ]
    )
    { entries.add(entry); }
}

SqlNodeList ValueNames() :
{ SqlNodeList names = new SqlNodeList(getPos()); }
{
    ( names = ParenthesizedSimpleIdentifierList() | AddSimpleIdentifiers(names) ) { return names; }
}
