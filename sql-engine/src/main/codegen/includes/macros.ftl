<#-- Macros, and SUMMARIZE. -->

JAVACODE boolean isMacroWord(Token word) {
    return Expressions.isWord(word, "macro") || Expressions.isWord(word, "function");
}

/** What follows CREATE [OR REPLACE] [TEMPORARY]. */
Statement CreateMacro(IfExists ifExists, boolean temporary) :
{ TableName name; Token first; MacroDefinition macro; }
{
    <IDENTIFIER> ifExists = IfNotExists(ifExists) name = TableName() { first = getToken(1); } macro = MacroDefinition()
    { return new CreateMacro(Definitions.created(name, temporary), ifExists, macro, Expressions.text(first, token)); }
}

MacroDefinition MacroDefinition() :
{ List<MacroDefinition.Parameter> parameters = new ArrayList<MacroDefinition.Parameter>(); SqlNode body; }
{
    <LPAREN> [ AddMacroParameter(parameters) ( LOOKAHEAD(2) <COMMA> AddMacroParameter(parameters) )* TrailingComma() ] <RPAREN> <AS>
    (
        LOOKAHEAD(1) <TABLE> body = WholeQuery() { return new MacroDefinition(parameters, true, body); }
    |   body = Value() { return new MacroDefinition(parameters, false, body); }
    )
}

void AddMacroParameter(List<MacroDefinition.Parameter> parameters) :
{ SqlIdentifier name; DataType type = null; SqlNode value = null; }
{
    name = SimpleIdentifier() [ type = Type() ]
    [ ( <COLON_EQ> | <NAMED_ARGUMENT_ASSIGNMENT> | <DEFAULT_> ) value = Value() ]
    { parameters.add(new MacroDefinition.Parameter(name, type, value)); }
}

Statement DropMacro() :
{ boolean ifExists; TableName name; List<TableName> names = new ArrayList<TableName>(); }
{
    <DROP> <IDENTIFIER> [ <TABLE> ] ifExists = IfPresent()
    name = TableName() { names.add(name); } ( <COMMA> name = TableName() { names.add(name); } )*
    [ <CASCADE> | <RESTRICT> ]
    { return new DropMacro(names, ifExists); }
}

SqlNode Summarize() :
{ SqlParserPos pos; SqlNode source; }
{
    <IDENTIFIER> { pos = getPos(); }
    ( LOOKAHEAD(<WITH> | QueryStart()) source = WholeQuery() | source = FromItem() { source = Queries.selectAll(source); } )
    { return Queries.select(pos, Collections.<SqlNode>singletonList(Construct.SUMMARY.call(pos, source)), null); }
}

/** In parentheses, the word could also be the name of a table. */
void SummarizeStart() :
{}
{
    <IDENTIFIER> ( <WITH> | QueryStart() | <QUOTED_STRING> | CompoundTableIdentifier() ( <LPAREN> | <RPAREN> ) )
}
