    private int previousKind;

    /** Makes a plain identifier of each keyword that follows a dot, or that we have no use for. */
    void CommonTokenAction(Token token) {
        boolean keyword = token.kind >= A && token.kind < UNSIGNED_INTEGER_LITERAL;
        if (keyword && (previousKind == DOT || !isUsed(token.kind))) {
            token.kind = IDENTIFIER;
        }
        previousKind = token.kind;
    }

    private static boolean isUsed(int kind) {
        switch (kind) {
<#list parser.reservedKeywords + parser.nonReservedKeywords as keyword>
        case ${keyword}:
</#list>
            return true;
        default:
            return false;
        }
    }
