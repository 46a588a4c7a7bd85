package syntax

// A Kind is the form of an expression.
type Kind uint8

// The kinds of expression, with the fields that they use.
const (
	Name       Kind = iota // Text
	Number                 // Value; also true and false
	Float                  // Text
	String                 // Text
	Paren                  // (X)
	Unary                  // Text X
	Postfix                // X Text, where Text is ++, -- or '
	Binary                 // X Text Y
	Assign                 // X Text Y, where Text is =, += and so on
	Ternary                // X ? Y : Z
	Call                   // X(List...)
	Index                  // X[Y]
	Field                  // X.Text
	Quantifier             // Text (Binding) X
	Braces                 // {List...}, an initialiser
	Named                  // Text: X, inside braces
	TypeSize               // Binding.Type as the size of an array
	Spawn                  // spawn X
	InLocation             // X.Text, once Text is known to be a location
)

// An Expr is an expression.
type Expr struct {
	Kind Kind
	Span
	Text    string
	Sign    Span // of a binary operator
	Value   int64
	X, Y, Z *Expr
	List    []*Expr
	Binding *Variable
	height  int
}

// A Type is a type as written.
type Type struct {
	Span
	Const, Meta, Urgent, Broadcast, Hybrid bool

	Name      string // a built-in type, "struct" or the name of a typedef
	NameSpan  Span
	Low, High *Expr       // of int[Low,High]; High alone for scalar[High]
	Fields    []*Variable // of a struct
}

// A Variable is one declared name: a variable, parameter, field or binding.
type Variable struct {
	Span      // of the name
	Name      string
	Type      *Type // shared by the names of one declaration
	Reference bool
	Sizes     []*Expr
	Init      *Expr
	Last      int // of the name with its sizes and initialiser
}

// A DeclKind is the form of a declaration.
type DeclKind uint8

// The kinds of declaration, with the fields that they use.
const (
	Variables  DeclKind = iota // Variables
	Typedef                    // Variables
	Function                   // Variables[0] for name and result, Params, Body
	Priorities                 // Levels of channels; a nil entry is "default"
	Instance                   // Variables[0](Params) = Value, a call of a template
	System                     // Levels of names
	Foreign                    // Feature; Variables are the functions that it brings
)

// A Decl is a declaration.
type Decl struct {
	Kind DeclKind
	Span
	Variables []*Variable
	Params    []*Variable
	Body      *Stmt
	Value     *Expr
	Levels    [][]*Expr // rising
	Feature   string
}

// A StmtKind is the form of a statement.
type StmtKind uint8

// The kinds of statement, with the fields that they use.
const (
	Block   StmtKind = iota // List
	Declare                 // Decl
	Do                      // Exprs
	If                      // Test, Body, Else
	Loop                    // for (Exprs; Test; Step) Body, or while (Test) Body
	DoWhile                 // Body, Test
	Each                    // Binding, Body
	Return                  // Test, if any
	Assert                  // Test
)

// A Stmt is a statement.
type Stmt struct {
	Kind        StmtKind
	Start       int
	List        []*Stmt
	Decl        *Decl
	Exprs, Step []*Expr
	Test        *Expr
	Body, Else  *Stmt
	Binding     *Variable
}

// A Sync is a synchronisation label.
type Sync struct {
	Channel   *Expr
	Direction string // "!", "?" or, in another dialect, ""
}

// Bare returns e without the parentheses around it.
func (e *Expr) Bare() *Expr {
	for e.Kind == Paren {
		e = e.X
	}
	return e
}

// IsComparison reports whether e is one of < <= == != >= >.
func (e *Expr) IsComparison() bool {
	level := binaryLevel(e.Text)
	return e.Kind == Binary && (level == orderLevel || level == equalityLevel)
}

// Negate returns the comparison sign that holds exactly where sign does not.
func Negate(sign string) string {
	switch sign {
	case "<":
		return ">="
	case "<=":
		return ">"
	case ">":
		return "<="
	case ">=":
		return "<"
	case "==":
		return "!="
	default:
		return "=="
	}
}

// TakesAddend reports whether "e + 1" adds to all of e without parentheses.
func (e *Expr) TakesAddend() bool {
	for e.level() >= sumLevel { // a quantifier at the end would take the addend in
		switch e.Kind {
		case Binary:
			e = e.Y
		case Unary:
			e = e.X
		default:
			return true
		}
	}
	return false
}

// Operands returns the expressions directly inside e.
func (e *Expr) Operands() []*Expr {
	var operands []*Expr
	for _, x := range [...]*Expr{e.X, e.Y, e.Z} {
		if x != nil {
			operands = append(operands, x)
		}
	}
	return append(operands, e.List...)
}

// Root returns the name that an indexed or selected variable starts with.
func (e *Expr) Root() *Expr {
	for e.Kind == Paren || e.Kind == Index || e.Kind == Field {
		e = e.X
	}
	return e
}
