package explore

// A queue hands out items by rising priority, and in order within one.
type queue[T any] struct {
	buckets []bucket[T]
	lowest  int
}

type bucket[T any] struct {
	items []T
	next  int
}

func (q *queue[T]) push(priority int, item T) {
	for priority >= len(q.buckets) {
		if len(q.buckets) < cap(q.buckets) {
			q.buckets = q.buckets[:len(q.buckets)+1]
		} else {
			q.buckets = append(q.buckets, bucket[T]{})
		}
	}
	q.buckets[priority].items = append(q.buckets[priority].items, item)
	q.lowest = min(q.lowest, priority)
}

func (q *queue[T]) pop() (item T, ok bool) {
	for ; q.lowest < len(q.buckets); q.lowest++ {
		if b := &q.buckets[q.lowest]; b.next < len(b.items) {
			item = b.items[b.next]
			if b.next++; b.next == len(b.items) {
				b.items, b.next = b.items[:0], 0
			}
			return item, true
		}
	}
	return item, false
}

// reset empties the queue and keeps its memory.
func (q *queue[T]) reset() {
	for i := range q.buckets {
		q.buckets[i] = bucket[T]{items: q.buckets[i].items[:0]}
	}
	q.buckets, q.lowest = q.buckets[:0], 0
}
