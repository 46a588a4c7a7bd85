package compile

import "context"

// An interruption unwinds the compiler when its context ends. Unlike a fault it
// passes through every step, so that no cache keeps half a result.
type interruption struct{ cause error }

// poll gives up if the context, which may be nil, has ended.
func poll(ctx context.Context) {
	if ctx != nil && ctx.Err() != nil {
		panic(interruption{context.Cause(ctx)})
	}
}

// recoverInterruption, when deferred, turns an interruption into an error.
func recoverInterruption(err *error) {
	switch r := recover().(type) {
	case nil:
	case interruption:
		*err = r.cause
	default:
		panic(r)
	}
}
