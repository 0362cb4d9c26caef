"""Lists the common methods of the standard libraries, which a project's extension of the same name need not mean."""

_SHARED = """
    add aggregate all any append average cast clear clone close compareto concat contains containskey convert count
    create distinct elementat empty endswith equals except find first flush foreach format get groupby groupjoin
    indexof insert intersect invoke join last lastindexof length map max min next parse peek pop push read readline
    remove removeall removeat replace reverse select set single skip sort split startswith substring sum take takelast
    takewhile toarray tochararray tolist tostring trim trimend trimstart union where write zip
"""
DOTNET = frozenset(
    f"""{_SHARED}
    addrange appendformat appendline asenumerable asmemory asqueryable asspan chunk configureawait copyto copytoasync
    defaultifempty deconstruct dispose disposeasync distinctby elementatordefault firstordefault flushasync getawaiter
    getbytes getconstructor getconstructors getcustomattribute getcustomattributes getenumerator getfield getfields
    getgenericarguments gethashcode getinterfaces getmember getmembers getmethod getmethods getoradd getproperties
    getproperty getstring gettype gettypeinfo getvalue getvalueordefault hasflag isassignablefrom isdefined ismatch
    isnullorempty isnullorwhitespace issubclassof lastordefault maxby minby oftype orderby orderbydescending padleft
    padright prepend readasync selectmany sequenceequal setvalue singleordefault skiplast skipwhile slice thenby
    todictionary tohashset tolookup tolower tolowerinvariant toupper toupperinvariant tryadd trygetvalue tryparse
    wait waitasync writeasync writeline
    """.split()
)
KOTLIN = frozenset(
    f"""{_SHARED}
    addall also appendline apply asiterable aslist assequence associate associateby associatewith await capitalize
    chunked collect containsall copy copyinto copyof copyofrange dec decodetostring div drop droplast dropwhile emit
    encodetobytearray exists filter filterisinstance filternot filternotnull firstornull flatmap flatten fold
    foreachindexed getordefault getorelse getornull getorput getorthrow getvalue hashcode hasnext inc indexoffirst
    isblank isdigit isempty isletter isnotblank isnotempty isnullorblank isnullorempty iswhitespace iterator jointo
    jointostring lastornull launch let lines lowercase mapindexed mapkeys mapnotnull mapvalues matches minus none not
    oneach orempty padend padstart partition plus put putall rangeto readbytes readtext reduce rem removefirst
    removelast removeprefix removesuffix repeat resolve reversed run setvalue shl shr singleornull sorted sortedby
    sublist substringafter substringbefore sumof takeif takeunless times to toboolean tobyte tobytearray tochar todouble
    tofloat toint tointornull tolong tomap tomutablelist toset toshort totypedarray trimindent until update uppercase
    use withindex writetext and or xor
    """.split()
)
