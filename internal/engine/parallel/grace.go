package parallel

import (
	"context"
	"time"
)

// grace is how long a step that is worth finishing may outlast the run.
const grace = 500 * time.Millisecond

// WithGrace returns a context that ends a little after ctx.
func WithGrace(ctx context.Context) context.Context {
	later, cancel := context.WithCancelCause(context.WithoutCancel(ctx))
	context.AfterFunc(ctx, func() { time.AfterFunc(grace, func() { cancel(context.Cause(ctx)) }) })
	return later
}
