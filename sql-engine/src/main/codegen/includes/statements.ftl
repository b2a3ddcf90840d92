<#-- Statements. -->

Statement WholeStatement() :
{ Statement statement; }
{
    statement = AnyStatement() ( <SEMICOLON> )* <EOF> { return statement; }
}

SqlNode WholeExpression() :
{ SqlNode value; }
{
    value = Value() <EOF> { return value; }
}

Statement AnyStatement() :
{ Statement statement; boolean analyze = false; }
{
    (
        LOOKAHEAD(<WITH> | <INSERT> | <UPDATE> | <DELETE> | <MERGE> | QueryStart()) statement = QueryOrChange()
    |   <EXPLAIN> [ LOOKAHEAD(2) ( <ANALYZE> | <LPAREN> <ANALYZE> <RPAREN> ) { analyze = true; } ]
        statement = QueryOrChange() { statement = new Explain(statement, analyze); }
    |   LOOKAHEAD(2) statement = SchemaStatement()
    |   statement = Create()
    |   LOOKAHEAD({ getToken(1).kind == DROP && isMacroWord(getToken(2)) }) statement = DropMacro()
    |   statement = Drop()
    |   LOOKAHEAD({ Expressions.isWord(getToken(1), "summarize") }) statement = QueryOrChange()
    |   statement = Alter()
    |   statement = Copy()
    |   statement = Setting()
    |   statement = Describe()
    |   statement = Transaction()
    |   statement = Truncate()
    |   ( <ANALYZE> | LOOKAHEAD({ Expressions.isWord(getToken(1), "vacuum") }) <IDENTIFIER> [ LOOKAHEAD(1) <ANALYZE> ] )
        [ TableName() ] { statement = new Maintain(); }
    |   <SHUTDOWN> { statement = new Shutdown(); }
    )
    { return statement; }
}

Statement QueryOrChange() :
{ Statement statement; SqlNodeList with = SqlNodeList.EMPTY; SqlNode query; }
{
    [ LOOKAHEAD(1) with = WithList() ]
    (
        LOOKAHEAD(QueryStart()) query = WholeQuery() { statement = new Query(Queries.with(with, query)); }
    |   LOOKAHEAD({ Expressions.isWord(getToken(1), "summarize") }) query = Summarize() { statement = new Query(Queries.with(with, query)); }
    |   statement = Insert(with)
    |   statement = Update(with)
    |   statement = Delete(with)
    |   statement = Merge(with)
    )
    { return statement; }
}

void QueryStart() : {} { <SELECT> | <FROM> | <VALUES> | <TABLE> | <LPAREN> | PivotStart() }

JAVACODE void unsupported(String feature) {
    throw SqlErrors.unsupported(getPos(), feature);
}

/** Reads a word that is no keyword. */
JAVACODE void expect(String word) {
    if (!Expressions.isWord(getToken(1), word)) {
        throw new ParseException();
    }
    getNextToken();
}

TableName TableName() :
{ SqlIdentifier name; }
{
    name = CompoundTableIdentifier() { return TableName.of(name.names); }
}

List<String> Names() :
{ SqlNodeList names; }
{
    names = ParenthesizedSimpleIdentifierList() { return SqlIdentifier.simpleNames(names); }
}

/** A list of names, unless the parenthesis opens a query. */
SqlNodeList NamesOpt() :
{ SqlNodeList names = SqlNodeList.EMPTY; }
{
    [ LOOKAHEAD(2) names = ParenthesizedSimpleIdentifierList() ] { return names; }
}

Statement SchemaStatement() :
{ IfExists ifExists; boolean ifPresent, cascade = false; String name; List<String> names = new ArrayList<String>(); }
{
    <CREATE> <SCHEMA> ifExists = IfNotExists(IfExists.FAIL) name = SchemaName()
    { return new CreateSchema(name, ifExists == IfExists.IGNORE); }
|   <DROP> <SCHEMA> ifPresent = IfPresent()
    name = SchemaName() { names.add(name); } ( <COMMA> name = SchemaName() { names.add(name); } )*
    [ <CASCADE> { cascade = true; } | <RESTRICT> ]
    { return new DropSchema(names, ifPresent, cascade); }
|   <USE> name = SchemaName() { return new Use(Collections.singletonList(name)); }
}

String SchemaName() :
{ SqlIdentifier name; }
{
    name = CompoundTableIdentifier() { return Definitions.schema(name); }
}

Statement Create() :
{ IfExists ifExists = IfExists.FAIL; boolean temporary = false, unique = false; TableName name; SqlNode query; Statement statement; }
{
    <CREATE> [ <OR> <REPLACE> { ifExists = IfExists.REPLACE; } ]
    [ ( <TEMP> | <TEMPORARY> ) { temporary = true; } ]
    (
        <TABLE> ifExists = IfNotExists(ifExists) name = TableName()
        (
            LOOKAHEAD([ ParenthesizedSimpleIdentifierList() ] <AS>)
            query = NamedQuery()
            [ <WITH> [ <NO> { query = Queries.ordered(Queries.selectAll(query), null, null, LITERAL_ZERO); } ] { expect("data"); } ]
            { return new CreateTableAs(Definitions.created(name, temporary), ifExists, query); }
        |   { Definitions table = new Definitions(); }
            <LPAREN> TableElement(table) ( LOOKAHEAD(2) <COMMA> TableElement(table) )* [ <COMMA> ] <RPAREN>
            { return new CreateTable(Definitions.created(name, temporary), ifExists, table.columns(), table.constraints()); }
        )
    |   LOOKAHEAD({ isMacroWord(getToken(1)) }) statement = CreateMacro(ifExists, temporary) { return statement; }
    |   <VIEW> ifExists = IfNotExists(ifExists) name = TableName() query = NamedQuery()
        { return new CreateView(Definitions.created(name, temporary), ifExists, query); }
    |   [ <UNIQUE> { unique = true; } ] <INDEX> ifExists = IfNotExists(ifExists)
        statement = Index(unique, ifExists) { return statement; }
    )
}

IfExists IfNotExists(IfExists otherwise) :
{}
{
    [ LOOKAHEAD(2) <IF> <NOT> <EXISTS> { return IfExists.IGNORE; } ] { return otherwise; }
}

boolean IfPresent() :
{}
{
    [ LOOKAHEAD(2) <IF> <EXISTS> { return true; } ] { return false; }
}

SqlNode NamedQuery() :
{ SqlNodeList columns; SqlNode query; }
{
    columns = NamesOpt() <AS> query = WholeQuery() { return Queries.renameColumns(query, columns); }
}

Statement Index(boolean unique, IfExists ifExists) :
{ TableName name = null, table; List<SqlNode> keys = new ArrayList<SqlNode>(); }
{
    [ name = TableName() ] <ON> table = TableName() [ <USING> Identifier() ]
    <LPAREN> OrderItemList(keys) <RPAREN>
    { return Definitions.index(name, table, keys, unique, ifExists); }
}

void TableElement(Definitions table) :
{}
{
    ColumnDefinition(table) | TableConstraint(table)
}

void TableConstraint(Definitions table) :
{ String name = null; List<String> columns; }
{
    [ <CONSTRAINT> name = Identifier() ]
    (
        <PRIMARY> <KEY> columns = Names() { table.addConstraint(new Key(name, columns, true)); }
    |   <UNIQUE> columns = Names() { table.addConstraint(new Key(name, columns, false)); }
    |   CheckOrForeignKey(table, name)
    )
}

void CheckOrForeignKey(Definitions table, String name) :
{ SqlNode condition; Token first; }
{
    <CHECK> <LPAREN> { first = getToken(1); } condition = Value()
    { table.addConstraint(new CheckDefinition(name, new Expression(condition, Expressions.text(first, token)))); }
    <RPAREN>
|   ( <FOREIGN> | <REFERENCES> ) { unsupported("A foreign key"); }
}

void ColumnDefinition(Definitions table) :
{ String name, label = null; DataType type; boolean notNull = false; Expression defaultValue = null; Identity identity = null; }
{
    name = Identifier()
    (
        LOOKAHEAD({ TypeNames.serial(getToken(1)) != null }) <IDENTIFIER>
        { type = TypeNames.serial(token); identity = new Identity(false, 1, 1); notNull = true; }
    |   type = Type()
    )
    (
        <CONSTRAINT> label = Identifier()
    |   (
            <NOT> <NULL> { notNull = true; }
        |   <NULL>
        |   defaultValue = DefaultValue()
        |   <PRIMARY> <KEY> { table.addConstraint(new Key(label, Collections.singletonList(name), true)); }
        |   <UNIQUE> { table.addConstraint(new Key(label, Collections.singletonList(name), false)); }
        |   CheckOrForeignKey(table, label)
        |   identity = Identity() { notNull = true; }
        )
        { label = null; }
    )*
    { table.addColumn(new ColumnDefinition(name, type, notNull, defaultValue, identity), getPos()); }
}

Identity Identity() :
{ boolean always = false; Long start = null; long increment = 1; }
{
    <GENERATED> ( <BY> <DEFAULT_> | { expect("always"); always = true; } ) <AS>
    [ <LPAREN> { unsupported("A computed column"); } ] { expect("identity"); }
    [
        <LPAREN>
        (
            (
                <START> [ <WITH> ] start = WholeNumber()
            |   LOOKAHEAD({ Expressions.isWord(getToken(1), "increment") }) <IDENTIFIER> [ <BY> ] increment = WholeNumber()
            )
            [ <COMMA> ]
        )+
        <RPAREN>
    ]
    { return new Identity(always, start == null ? Long.signum(increment) : start, increment); }
}

long WholeNumber() :
{ String sign = ""; }
{
    [ <MINUS> { sign = "-"; } ] <UNSIGNED_INTEGER_LITERAL> { return Long.parseLong(sign + token.image.replace("_", "")); }
}

Expression DefaultValue() :
{ SqlNode value; Token first; }
{
    <DEFAULT_> { first = getToken(1); } value = OtherOperation()
    { return new Expression(value, Expressions.text(first, token)); }
}

Statement Drop() :
{ ObjectKind kind; boolean ifExists; TableName name; List<TableName> names = new ArrayList<TableName>(); }
{
    <DROP>
    (   <TABLE> { kind = ObjectKind.TABLE; }
    |   <VIEW> { kind = ObjectKind.VIEW; }
    |   <INDEX> { kind = ObjectKind.INDEX; }
    )
    ifExists = IfPresent()
    name = TableName() { names.add(name); } ( <COMMA> name = TableName() { names.add(name); } )*
    [ <CASCADE> | <RESTRICT> ]
    { return new Drop(kind, names, ifExists); }
}

Statement Alter() :
{ TableName table; String column, name; IfExists ifExists; boolean ifPresent; Definitions added = new Definitions(); }
{
    <ALTER> <TABLE> table = TableName()
    (
        <RENAME>
        (
            <TO> name = Identifier() { return new RenameTable(table, name); }
        |   [ LOOKAHEAD(1) <COLUMN> ] column = Identifier() <TO> name = Identifier()
            { return Definitions.rename(table, column, name); }
        )
    |   LOOKAHEAD(<ADD> ( <CONSTRAINT> | <PRIMARY> | <UNIQUE> | <CHECK> | <FOREIGN> ))
        <ADD> TableConstraint(added) { return new AddConstraint(table, added.constraints().get(0)); }
    |   <ALTER> [ LOOKAHEAD(1) <COLUMN> ] column = Identifier() { return AlterColumn(table, column); }
    |   <ADD> [ LOOKAHEAD(1) <COLUMN> ] ifExists = IfNotExists(IfExists.FAIL) ColumnDefinition(added)
        { return new AddColumn(table, added.columns().get(0), added.constraints(), ifExists == IfExists.IGNORE); }
    |   LOOKAHEAD(2) <DROP> <CONSTRAINT> ifPresent = IfPresent() name = Identifier()
        { return new DropConstraint(table, name, ifPresent); }
    |   <DROP> [ LOOKAHEAD(1) <COLUMN> ] ifPresent = IfPresent() column = Identifier()
        { return new DropColumn(table, column, ifPresent); }
    )
}

Statement AlterColumn(TableName table, String column) :
{ Expression value; DataType type; Long next = null; }
{
    LOOKAHEAD(2) <SET> <NOT> <NULL> { return Definitions.setNotNull(table, column, true); }
|   LOOKAHEAD(2) <SET> value = DefaultValue() { return Definitions.setDefault(table, column, value); }
|   <DROP>
    (   <NOT> <NULL> { return Definitions.setNotNull(table, column, false); }
    |   <DEFAULT_> { return Definitions.setDefault(table, column, null); }
    |   { expect("identity"); return Definitions.dropIdentity(table, column); }
    )
|   LOOKAHEAD({ Expressions.isWord(getToken(1), "restart") }) <IDENTIFIER> [ [ <WITH> ] next = WholeNumber() ]
    { return new RestartIdentity(table, column, next); }
|   [ <SET> { expect("data"); } ] { expect("type"); } type = Type() { return Definitions.setType(table, column, type); }
}

Statement Copy() :
{ SqlIdentifier table; SqlNodeList columns; SqlNode query; String path; Definitions copy = new Definitions(); }
{
    <COPY>
    (
        <LPAREN> query = WholeQuery() <RPAREN>
    |   table = CompoundTableIdentifier() columns = NamesOpt()
        [
            <FROM> path = Text() CopyOptions(copy)
            { return new CopyFrom(TableName.of(table.names), SqlIdentifier.simpleNames(columns), path, copy.options()); }
        ]
        { query = Queries.select(table.getParserPosition(), columns, table); }
    )
    <TO> path = Text() CopyOptions(copy) { return new CopyTo(query, path, copy.options()); }
}

/** Options in parentheses, or PostgreSQL's older form: CSV HEADER DELIMITER ';'. */
void CopyOptions(Definitions copy) :
{ String name; Object value; }
{
    [ LOOKAHEAD(1) <WITH> ]
    (
        <LPAREN> AddCopyOption(copy) ( <COMMA> AddCopyOption(copy) )* <RPAREN>
    |           (
            LOOKAHEAD(1) name = Word() [ LOOKAHEAD(1) <AS> ] ( value = Text() | { value = true; } )
            { copy.addOption(name.equals("csv") ? "format" : name, name.equals("csv") ? name : value); }
        )*
    )
}

void AddCopyOption(Definitions copy) :
{ String name; Object value = true; }
{
    name = Word() [ <EQ> ]
    [
        value = Text()
    |   <UNSIGNED_INTEGER_LITERAL> { value = Long.valueOf(token.image.replace("_", "")); }
    |   LOOKAHEAD(1) <TRUE>
    |   LOOKAHEAD(1) <FALSE> { value = false; }
    |   <LPAREN> value = CopyItems() <RPAREN>
    |   <LBRACKET> value = CopyItems() <RBRACKET>
    |   value = Word()
    ]
    { copy.addOption(name, value); }
}

List<String> CopyItems() :
{ List<String> items = new ArrayList<String>(); String item; }
{
    ( item = Text() | item = Word() ) { items.add(item); }
    ( <COMMA> ( item = Text() | item = Word() ) { items.add(item); } )*
    { return items; }
}

/** Any name or keyword, in lower case. */
String Word() :
{ SqlIdentifier label; }
{
    label = Label() { return label.getSimple().toLowerCase(Locale.ROOT); }
}

void AddSettingValue(List<String> values) :
{ String value; }
{
    (
        value = Text()
    |   ( <UNSIGNED_INTEGER_LITERAL> | <TRUE> | <FALSE> | <ON> ) { value = token.image.replace("_", ""); }
    |   <MINUS> <UNSIGNED_INTEGER_LITERAL> { value = "-" + token.image.replace("_", ""); }
    |   value = Identifier()
    )
    { values.add(value); }
}

Statement Setting() :
{ String name; List<String> values = new ArrayList<String>(); }
{
    <SET> name = SettingName() [ LOOKAHEAD(1) ( <EQ> | <TO> ) ]
    ( <DEFAULT_> | AddSettingValue(values) ( <COMMA> AddSettingValue(values) )* )
    { return Definitions.setting(name, values, getPos()); }
|   <RESET> name = SettingName() { return Definitions.setting(name, values, getPos()); }
|   <SHOW> ( LOOKAHEAD(1) <TABLES> { return new ShowTables(); } | name = SettingName() { return new ShowOption(name); } )
}

String SettingName() :
{ String name; }
{
    LOOKAHEAD(2) <TIME> <ZONE> { return "time_zone"; }
|   name = Word() { return name.equals("timezone") ? "time_zone" : name; }
}

Statement Describe() :
{ TableName table; String path; SqlNode query; }
{
    ( <DESCRIBE> | <DESC> )
    (
        LOOKAHEAD(PivotStart()) query = WholeQuery() { return new DescribeQuery(query); }
    |   LOOKAHEAD([ <TABLE> ] Identifier()) [ <TABLE> ] table = TableName() { return new Describe(table); }
    |   LOOKAHEAD(1) path = Text() { return new DescribeQuery(Queries.selectAll(SqlLiteral.createCharString(path, getPos()))); }
    |   query = WholeQuery() { return new DescribeQuery(query); }
    )
}

Statement Transaction() :
{ Statement statement; }
{
    (   ( <BEGIN> | <START> ) { statement = new Begin(); }
    |   ( <COMMIT> | <END> ) { statement = new Commit(); }
    |   ( <ROLLBACK> | <ABORT> ) { statement = new Rollback(); }
    )
    [ <TRANSACTION> | <WORK> ]
    { return statement; }
}
