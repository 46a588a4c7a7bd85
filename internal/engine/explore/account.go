package explore

import (
	"fmt"
	"sync/atomic"
)

// An account is memory that several explorations draw on together.
type account struct {
	limit int64
	used  atomic.Int64
}

// Shared returns a budget whose memory is one account for all the explorations that
// get it or a copy of it. Without that, each has all the memory to itself.
func (b Budget) Shared() Budget {
	if b.account == nil {
		b.account = &account{limit: int64(b.OrDefault().Memory)}
	}
	return b
}

// Tight reports whether over half of a shared budget's memory is in use, so that what
// is only kept to save time should be let go of.
func (b Budget) Tight() bool { return b.account != nil && b.account.used.Load() > b.account.limit/2 }

// A Lease is the memory that one exploration has drawn from a budget. The zero value holds none.
type Lease struct {
	account *account
	bytes   atomic.Int64
}

// Open ties the lease to a budget, and returns what it held of another.
func (l *Lease) Open(b Budget) {
	if l.account == nil || l.account != b.account {
		l.Release()
		l.account = b.Shared().account
	}
}

// Hold sets the memory that the lease holds, and fails if that overdraws the budget.
func (l *Lease) Hold(bytes int) error {
	// An eighth is left for garbage, and for the buffers that nobody counts.
	if l.account.used.Add(int64(bytes)-l.bytes.Swap(int64(bytes))) > l.account.limit-l.account.limit/8 {
		return fmt.Errorf("%w (%d MB)", ErrMemory, l.account.limit>>20)
	}
	return nil
}

// Release gives all the memory back.
func (l *Lease) Release() {
	if l.account != nil {
		l.account.used.Add(-l.bytes.Swap(0))
	}
}
