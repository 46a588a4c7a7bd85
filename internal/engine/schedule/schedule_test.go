package schedule

import (
	"context"
	"slices"
	"testing"
)

func TestCheapTasksEndFirst(t *testing.T) {
	left, ended := []int{100 * First, First, 9 * First, 2 * First}, []int(nil)
	Run(t.Context(), Plan{Jobs: 1}, Tasks(len(left)), func(_ *struct{}, task int, turn Turn) bool {
		left[task] -= turn.Effort
		if left[task] <= 0 {
			ended = append(ended, task)
		}
		return left[task] <= 0
	})
	if !slices.Equal(ended, []int{1, 3, 2, 0}) {
		t.Errorf("the tasks end in the order %v", ended)
	}
}

func TestHopelessTasksShareTheAllowance(t *testing.T) {
	spent := make([]int, 50)
	Run(t.Context(), NewPlan(t.Context(), 3, false, First), Tasks(len(spent)), func(_ *struct{}, task int, turn Turn) bool {
		spent[task] += turn.Effort
		return false
	})
	total := 0
	for _, effort := range spent {
		total += effort
	}
	if slices.Min(spent) < First || total > 4*Allowance {
		t.Errorf("the tasks have had %v", spent)
	}
}

func TestTheLastTaskGetsAllWorkers(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	crew := 0
	Run(ctx, Plan{Jobs: 4}, Tasks(3), func(_ *struct{}, task int, turn Turn) bool {
		if task == 0 && turn.Crew() > 2 {
			crew = turn.Crew()
			cancel()
		}
		return task > 0
	})
	if crew != 4 {
		t.Errorf("the last task has %d workers", crew)
	}
}

func TestALaterRunGoesOn(t *testing.T) {
	tasks, efforts := Tasks(1), []int(nil)
	for _, until := range []int{2 * First, 8 * First} {
		Run(t.Context(), Plan{Until: until}, tasks, func(_ *struct{}, _ int, turn Turn) bool {
			efforts = append(efforts, turn.Effort/First)
			return false
		})
	}
	if !slices.Equal(efforts, []int{1, 2, 4, 8}) {
		t.Errorf("the turns have the efforts %v", efforts)
	}
}
