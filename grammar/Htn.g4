// The .htn language. docs/language.md says what it means.
//
// The grammar accepts a little more than the language, so that the compiler can explain a misplaced clause or a habit
// from another language in its own words. Only `on` in a state needs unbounded lookahead. Chains are
// loops and not recursion, so the parser's stack follows only the nesting, which is limited before parsing.
grammar Htn;

file : (declaration | ';')* EOF ;
outsidePreference : preference ';'? EOF ;

// Declarations

declaration
  : 'import' fileName
  | 'enum' name labels
  | 'type' name (':' type)? capacity?
  | 'object' label (',' label)* ':' type
  | 'const' name ':' type initial
  | 'shared'? 'var' name indices? ':' type initial?
  | 'def' name parameters? ':' type initial
  | 'extern' ('def' name parameters? ':' type initial? | 'action' name parameters?)
  | ('primitive' | 'compound' | 'extend' | 'goal') name parameters? clauses
  | ('prefer' | 'require') preference
  | ('skill' | 'agent') name parameters? condition? members
  | 'use' name arguments? ('as' label)?
  | 'set' name initial
  | 'behavior' name parameters? nodes
  | 'tag' label (',' label)*
  ;

preference : name parameters? condition? weight? ':' expression ;
members : '{' (declaration | ';')* '}' ;
labels : '{' (label (',' label)* ','?)? '}' ;
indices : OPEN (index (',' index)* ','?)? CLOSE ;
parameters : OPEN (parameter (',' parameter)* ','?)? CLOSE ;
parameter : name ':' type initial? ;
binding : name ':' type ;
initial : '=' expression ;
capacity : 'capacity' expression ;
condition : 'when' expression ;
weight : 'weight' expression ;
fileName : STRING ;
label : name ;
index : name ;
type : name ;

// The bodies of tasks, methods and goals

clauses : '{' (clause | ';')* '}' ;

clause
  : ('pre' | 'while' | 'cost' | 'duration' | 'cooldown' | 'score' | 'commit') expression
  | 'order' 'by' expression
  | 'let' name '=' expression
  | 'pick' binding (',' binding)*
  | 'fallback' level?
  | 'do' reference (',' reference)*
  | ('effect' | 'expect' | 'cleanup') statements
  | ('action' | 'run') node
  | ('uses' | 'blocks') label (',' label)*
  | 'method' name clauses
  | 'shuffle'
  ;

level : INT ;

statements : '{' (assignment | branch | loop | ';')* '}' ;
assignment : reference ('=' | '+=' | '-=') expression ;
branch : 'if' expression statements ('else' 'if' expression statements)* ('else' statements)? ;
loop : 'for' binding statements ;

// Behaviours

node
  : 'set' (OPEN CLOSE)? statements
  | 'machine' (OPEN CLOSE)? states
  | ('set' | 'machine') ('.' name)* arguments?
  | ordinaryName ('.' name)* arguments? nodes?
  ;

nodes : '{' (node | ';')* '}' ;
states : '{' (machineState | ';')* '}' ;
machineState : 'state' name '{' (transition | node | ';')* '}' ;
transition : 'on' expression '->' label ;

// Expressions, loosest first

expression : ('if' expression 'then' expression 'else')* implication ;
implication : disjunction ('implies' disjunction)* ;
disjunction : conjunction (OR conjunction)* ;
conjunction : negation (AND negation)* ;
negation : NOT* comparison ;
comparison : sum ((EQUAL | NOT_EQUAL | '<' | '<=' | '>' | '>=') sum)? ;
sum : product (('+' | '-') product)* ;
product : signedValue (('*' | '/' | '%') signedValue)* ;
signedValue : '-'* (literal | reference | group) ;
group : OPEN expression CLOSE ;
literal : INT | FLOAT | STRING | 'true' | 'false' | 'none' ;

// Built-in functions, patterns and the forms of a preference are references too: their names are not keywords.
reference : name ('.' name)* arguments? ;
arguments : OPEN (argument (',' argument)* ','?)? CLOSE ;
argument : binding | namedArgument | expression ;
namedArgument : name '=' expression ;

// Every keyword that is not reserved is a name too.
name : ordinaryName | 'set' | 'machine' ;

ordinaryName
  : NAME | 'action' | 'agent' | 'as' | 'behavior' | 'blocks' | 'by' | 'capacity' | 'cleanup' | 'commit' | 'compound'
  | 'const' | 'cooldown' | 'cost' | 'def' | 'do' | 'duration' | 'effect' | 'enum' | 'expect' | 'extend' | 'extern'
  | 'fallback' | 'goal' | 'import' | 'let' | 'method' | 'object' | 'on' | 'order' | 'pick' | 'pre' | 'prefer'
  | 'primitive' | 'require' | 'run' | 'score' | 'shared' | 'shuffle' | 'skill' | 'state' | 'tag' | 'type' | 'use'
  | 'uses' | 'var' | 'weight' | 'when' | 'while'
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
OPEN : '(' | '[' ;
CLOSE : ')' | ']' ;

NAME : Letter (Letter | Digit)* ;
INT : Digit+ ;
FLOAT : Digit+ ('.' Digit+)? ([eE] [+-]? Digit+)? ;
STRING : '"' (~["\\\n] | '\\' ~[\n])* '"' ;
COMMENT : ('//' ~[\n]* | '/*' .*? ('*/' | EOF)) -> channel(HIDDEN) ;
SPACE : [ \n]+ -> skip ;

// Mistakes
HASH_COMMENT : '#' ~[\n]* -> channel(HIDDEN) ;
BAD_NUMBER : '.'? Digit (Letter | Digit | '.')* ;
BAD_STRING : '"' (~["\\\n] | '\\' ~[\n])* | '\'' ~['"\n]* ['"]? ;
STRAY : '*=' | '/=' | '%=' | '++' | ':=' | '=>' | '::' | . ;

fragment Letter : [a-zA-Z_] ;
fragment Digit : [0-9] ;
