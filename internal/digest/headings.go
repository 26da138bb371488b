package digest

import (
	"slices"

	"takeover/internal/handover"
)

// The subheadings, in the order of their sections.
const (
	afterHeading      = "After the handover was written"
	promptsHeading    = "What the user said, in order"
	latestHeading     = "Latest request"
	progressHeading   = "Said while working on it"
	replyHeading      = "Last reply"
	stepsHeading      = "Last steps"
	inProgressHeading = "In Progress"
	pendingHeading    = "Pending"
	completedHeading  = "Completed"
	planHeading       = "From the approved plan (which steps are done was not recorded)"
	agedHeading       = "Open in the previous handover (may be done by now)"
	editedHeading     = "Edited files"
	changedHeading    = "Also uncommitted, by git status (changed through the shell, or by someone else)"
	viewedHeading     = "Only read"
	commitsHeading    = "Commits made"
	linksHeading      = "Pull requests"
	summaryHeading    = "From the last compaction summary (later work may have overtaken it)"
	jobsHeading       = "Subagents that had not reported back"
	reportsHeading    = "Reported by subagents"
	rulesHeading      = "The user's rules and decisions that the handover does not quote"
	refusalsHeading   = "Refused or interrupted"

	carriedHeading = "Carried over from the previous handover" // in any section
)

// sectionOf returns the section that a subheading of ours belongs to, or "".
// A supplement has no sections of its own to say so.
func sectionOf(heading string) string {
	switch {
	case slices.Contains(handover.Sections[:], heading):
		return heading
	case hasAnyPrefix(heading, afterHeading, promptsHeading, latestHeading, progressHeading, replyHeading, stepsHeading):
		return handover.SectionSummary
	case hasAnyPrefix(heading, inProgressHeading, pendingHeading, completedHeading, planHeading, agedHeading):
		return handover.SectionTasks
	case hasAnyPrefix(heading, editedHeading, changedHeading, viewedHeading):
		return handover.SectionFiles
	case hasAnyPrefix(heading, commitsHeading, linksHeading):
		return handover.SectionCommands
	case hasAnyPrefix(heading, summaryHeading):
		return handover.SectionContext
	case hasAnyPrefix(heading, jobsHeading):
		return handover.SectionUnresolved
	case hasAnyPrefix(heading, reportsHeading):
		return handover.SectionDiscoveries
	case hasAnyPrefix(heading, refusalsHeading, rulesHeading):
		return handover.SectionNotes
	}
	return ""
}
