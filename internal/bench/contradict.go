package main

import (
	"fmt"
	"slices"
)

// contradictions lists the answers that two results of one command both give, but not alike.
func contradictions(own, other result) []string {
	return slices.Concat(otherVerdicts(own, other), otherStatuses(own, other), otherClasses(own, other))
}

func otherVerdicts(own, other result) (list []string) {
	verdicts := map[string]string{}
	for _, a := range other.Results {
		verdicts[a.Requirement] = a.Verdict
	}
	decided := func(verdict string) bool { return verdict != "" && verdict != undecided && verdict != "skipped" }
	for _, a := range own.Results {
		if theirs := verdicts[a.Requirement]; decided(a.Verdict) && decided(theirs) && a.Verdict != theirs {
			list = append(list, fmt.Sprintf("`%s` is %s, not %s", a.Requirement, a.Verdict, theirs))
		}
	}
	return list
}

// otherStatuses lets a duplicate be killed or survive in the other run, whose pruning may
// have left that merge open. The classes of a pruning show whether the merge is right.
func otherStatuses(own, other result) (list []string) {
	statuses := map[string]string{}
	for _, m := range other.Mutants {
		statuses[m.ID] = m.Status
	}
	allows := func(a, b string) bool {
		return a == b || a == "" || a == undecided || a == "duplicate" && (b == "killed" || b == "survived")
	}
	for _, m := range own.Mutants {
		if theirs := statuses[m.ID]; !allows(m.Status, theirs) && !allows(theirs, m.Status) {
			list = append(list, fmt.Sprintf("`%s` is %s, not %s", m.ID, m.Status, theirs))
		}
	}
	return list
}

// The names that stand for the class of the base, and for the mutants that are in none.
const (
	theBase    = "the base"
	theInvalid = "the invalid mutants"
)

// groups returns the classes of a pruning and its invalid mutants, each with what
// stands for it in any run first.
func (r result) groups() [][]string {
	groups := [][]string{{theBase}, {theInvalid}}
	for _, m := range r.Invalid {
		groups[1] = append(groups[1], "`"+m.Name+"`")
	}
	for _, class := range r.Classes {
		k := 0
		if !class.Equivalent {
			k, groups = len(groups), append(groups, nil)
		}
		for _, name := range class.Members {
			groups[k] = append(groups[k], "`"+name+"`")
		}
	}
	return groups
}

func otherClasses(own, other result) []string {
	return slices.Concat(separated(own, other, "%s is with %s, not apart"), separated(other, own, "%s is apart from %s, not with it"))
}

// separated lists the mutants that one pruning groups with another, and a second does not.
func separated(first, second result, format string) (list []string) {
	numbers := map[string]int{}
	for k, group := range second.groups() {
		for _, name := range group {
			numbers[name] = k + 1
		}
	}
	for _, group := range first.groups() {
		group = slices.DeleteFunc(group, func(name string) bool { return numbers[name] == 0 })
		for _, name := range group {
			if numbers[name] != numbers[group[0]] {
				list = append(list, fmt.Sprintf(format, name, group[0]))
			}
		}
	}
	return list
}
