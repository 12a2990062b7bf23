// The .htn language. docs/language.md says what it means.
//
// The grammar accepts a little more than the language, so that the compiler can explain a misplaced clause or a habit
// from another language in its own words. Only `on` in a state needs unbounded lookahead. Chains are
// loops and not recursion, so the parser's stack follows only the nesting, which is limited before parsing.
grammar Htn;

file : (declaration | ';')* EOF ;
outsidePreference : preference ';'? EOF ;
outsideExpression : expression EOF ;
outsideStatements : (local | assignment | branch | loop | ';')* EOF ;

// Declarations

declaration
  : 'import' fileName
  | 'enum' name labels
  | 'type' name (':' type)? (placed capacity? | capacity placed?)?
  | 'object' label (',' label)* ':' type
  | 'const' name ':' type initial
  | 'shared'? 'var' name indices? ':' type ((capacity | tolerance) initial? | initial (capacity | tolerance)?)?
  | 'def' name parameters? ':' type initial
  | 'extern' ('def' name parameters? ':' type initial? | 'action' name parameters? | 'query' name parameters? ':' type)
  | ('primitive' | 'compound' | 'extend') name parameters? clauses
  | 'goal' name parameters? trigger? clauses
  | ('prefer' | 'require') preference
  | ('skill' | 'agent') name parameters? condition? members
  | 'use' name arguments? ('as' label)? condition?
  | 'set' name initial
  | 'behavior' name parameters? nodes
  | 'tag' label (',' label)*
  | 'resource' name parameters? capacity?
  | 'event' name parameters?
  | trigger statements
  | 'query' name parameters? ':' type queryClauses
  | 'sense' name parameters? capacity? senseClauses
  | 'layer' name indices? ('over' label)? layerClauses
  ;

preference : name parameters? condition? weight? ':' expression ;
members : '{' (declaration | ';')* '}' ;
labels : '{' (label (',' label)* ','?)? '}' ;
indices : '(' (index (',' index)* ','?)? ')' ;
parameters : '(' (parameter (',' parameter)* ','?)? ')' ;
parameter : name (':' type initial? | 'in' source) ;
binding : name (':' type | 'in' source) ;
source : expression ('..' expression)? ;
initial : '=' (expression | entries) ;
entries : '{' (entry (',' entry)* ','?)? '}' ;
entry : expression ':' (expression | entries) ;
trigger : 'on' reference ;
capacity : 'capacity' expression ;
placed : 'placed' ;
tolerance : 'tolerance' expression ;
condition : 'when' expression ;
weight : 'weight' expression ;
fileName : STRING ;
label : name ;
index : name ;
type : name ('<' itemType '>')? ;
itemType : name ;

// The bodies of tasks, methods and goals

clauses : '{' (clause | ';')* '}' ;

clause
  : ('pre' | 'while' | 'cost' | 'duration' | 'cooldown' | 'score' | 'commit' | 'keep') expression
  | 'order' 'by' expression
  | 'let' name '=' expression
  | 'pick' binding (',' binding)*
  | 'fallback' level?
  | 'do' subtask (',' subtask)*
  | 'hold' reference (',' reference)*
  | ('effect' | 'expect' | 'cleanup') statements
  | ('action' | 'run') node
  | ('uses' | 'blocks') label (',' label)*
  | 'method' name clauses
  | 'shuffle'
  | 'restart'
  ;

level : INT ;

subtask : reference | subtaskLoop | subtaskBranch ;
subtasks : '{' (subtask (',' subtask)* ','?)? '}' ;
subtaskLoop : 'for' binding subtasks ;
subtaskBranch : 'if' expression subtasks ('else' 'if' expression subtasks)* ('else' subtasks)? ;

statements : '{' (local | assignment | branch | loop | ';')* '}' ;
local : 'let' name '=' expression ;
// Without a change, it is a call such as `push(l, x)`.
assignment : name ('.' name)* (arguments (part? change)? | change) ;
change : (subscript+ part?)? ('=' | '+=' | '-=') expression ;
branch : 'if' expression statements ('else' 'if' expression statements)* ('else' statements)? ;
loop : 'for' binding statements ;

// The bodies of queries, senses and layers

queryClauses : '{' (queryClause | ';')* '}' ;
senseClauses : '{' (senseClause | ';')* '}' ;
layerClauses : '{' (layerClause | ';')* '}' ;

queryClause
  : ('when' | 'where' | 'take' | 'apart' | 'shuffle') expression
  | 'from' binding
  | 'score' expression weight?
  | 'option' queryClauses
  ;

senseClause : ('where' | 'fade' | 'forget') expression | 'cone' expression setting* | 'through' 'walls' ;
layerClause : ('fade' | 'spread') expression | 'stamp' binding (condition | setting)* ;
setting : ('range' | 'rate' | 'radius' | 'strength') expression ;

// Behaviours

node
  : 'set' ('(' ')')? statements
  | 'machine' ('(' ')')? states
  | ('set' | 'machine') ('.' name)* arguments?
  | ordinaryName ('.' name)* arguments? nodes?
  | 'for' binding nodes
  ;

nodes : '{' (node | ';')* '}' ;
states : '{' (machineState | ';')* '}' ;
machineState : 'state' name '{' (transition | node | ';')* '}' ;
transition : 'on' expression condition? '->' label ;

// Expressions, loosest first

expression : ('if' expression 'then' expression 'else')* implication ;
implication : disjunction ('implies' disjunction)* ;
disjunction : conjunction (OR conjunction)* ;
conjunction : negation (AND negation)* ;
negation : NOT* comparison ;
comparison : sum ((EQUAL | NOT_EQUAL | '<' | '<=' | '>' | '>=') sum)? ;
sum : product (('+' | '-') product)* ;
product : signedValue (('*' | '/' | '%') signedValue)* ;
signedValue : '-'* (literal | (value | items) (subscript+ part?)? | group part?) ;
// The `.x` of `v.x` is read as a piece of the name, since only the checker can tell it from `instance.x`.
value : name ('.' name)* (arguments part?)? ;
part : '.' name ;
items : '[' (expression (',' expression)* ','?)? ']' ;
subscript : '[' expression (',' expression)* ']' ;
group : '(' expression ')' ;
literal : INT | FLOAT | STRING | 'true' | 'false' | 'none' ;

// Built-in functions, patterns and the forms of a preference are references too: their names are not keywords.
reference : name ('.' name)* arguments? ;
arguments : '(' (argument (',' argument)* ','?)? ')' ;
argument : binding | namedArgument | expression ;
namedArgument : name '=' expression ;

// Every keyword that is not reserved is a name too.
name : ordinaryName | 'set' | 'machine' ;

ordinaryName
  : NAME | 'action' | 'agent' | 'apart' | 'as' | 'behavior' | 'blocks' | 'by' | 'capacity' | 'cleanup' | 'commit'
  | 'compound' | 'cone' | 'const' | 'cooldown' | 'cost' | 'def' | 'do' | 'duration' | 'effect' | 'enum' | 'event'
  | 'expect' | 'extend' | 'extern' | 'fade' | 'fallback' | 'forget' | 'from' | 'goal' | 'hold' | 'import' | 'in'
  | 'keep' | 'layer' | 'let' | 'method' | 'object' | 'on' | 'option' | 'order' | 'over' | 'pick' | 'placed' | 'pre'
  | 'prefer' | 'primitive' | 'query' | 'radius' | 'range' | 'rate' | 'require' | 'resource' | 'restart' | 'run'
  | 'score' | 'sense' | 'shared' | 'shuffle' | 'skill' | 'spread' | 'stamp' | 'state' | 'strength' | 'tag' | 'take'
  | 'through' | 'tolerance' | 'type' | 'use' | 'uses' | 'var' | 'walls' | 'weight' | 'when' | 'where' | 'while'
  ;

// Tokens. The lexer sees one ASCII character for each character of the source (compiler/src/syntax/tokens.hpp): `_`
// for the letters of other scripts, and a space for every kind of space. That keeps it on its fast path, and makes
// the set of names the same with every release of ANTLR.

// Only the first spelling is right. The others are reported, and parsing goes on.
AND : 'and' | '&&' | '&' ;
OR : 'or' | '||' | '|' ;
NOT : 'not' | '!' ;
EQUAL : '==' | '===' ;
NOT_EQUAL : '!=' | '!==' | '<>' | '~=' ;

NAME : Letter (Letter | Digit)* ;
INT : Digit+ ;
FLOAT : Digit+ ('.' Digit+)? ([eE] [+-]? Digit+)? ;
STRING : '"' (~["\\\n] | '\\' ~[\n])* '"' ;
COMMENT : ('//' ~[\n]* | '/*' .*? ('*/' | EOF)) -> channel(HIDDEN) ;
SPACE : [ \n]+ -> skip ;

// Mistakes
HASH_COMMENT : '#' ~[\n]* -> channel(HIDDEN) ;
BAD_NUMBER : '.'? Digit ('.'? (Letter | Digit))* ;
BAD_STRING : '"' (~["\\\n] | '\\' ~[\n])* | '\'' ~['"\n]* ['"]? ;
STRAY : '*=' | '/=' | '%=' | '++' | ':=' | '=>' | '::' | '...' | '..<' | '..=' | . ;

fragment Letter : [a-zA-Z_] ;
fragment Digit : [0-9] ;
