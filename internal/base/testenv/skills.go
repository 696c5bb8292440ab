package testenv

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// skillParts are what published skills are made of. In them, ' stands for a backtick and %d for a section's number.
var skillParts = []string{
	"## Step %d: check the bed\n\nLook at each **row** before you change it. A bed that was sown in the last two weeks keeps its plan, unless the\n" +
		"gardener asks for another. Say what you found, and which of the 'sown', 'resting' and 'covered' states applies.\n",
	"### Rules for pass %d\n\n- Keep the order of the rows.\n- Give lengths in millimetres, and dates as 'YYYY-MM-DD'.\n" +
		"  - A date without a year means the coming season.\n  - Never guess a frost date: ask.\n- [ ] Every packet has a sowing month.\n",
	"| Crop | Depth | Spacing | Notes |\n|---|---|---|---|\n| Bean | 50 | 150 | After the last frost; see 'beds.toml' |\n" +
		"| Carrot | 10 | 50 | Thin twice, and keep the soil moist |\n| Leek | 15 | 150 | Plant out in week %d |\n",
	"'''python\ndef due(packets: list[Packet], month: int = %d) -> list[Packet]:\n    \"\"\"The packets to sow now, oldest first.\"\"\"\n" +
		"    ready = [p for p in packets if month in p.months]\n    return sorted(ready, key=lambda p: p.expires)\n'''\n",
	"1. Read the plan in 'garden/plan.md'.\n2. Compare it with last year, and note each crop that has moved.\n" +
		"3. If two crops of one family follow each other, propose a swap.\n\n> **Note:** the rotation in section %d is advice, not a rule.\n",
	"A short answer is better than a complete one. The gardener reads it outdoors, often on a small screen, so lead with what\n" +
		"must be done today and leave the reasons for the end. Where the records disagree, trust the newer one and say so.\n",
}

// skillPaths are the rarer parts that name files.
var skillPaths = []string{
	"Run the check from the top of the workspace:\n\n'''bash\nsh scripts/verify.sh --bed <name> --pass %d | tee out/check.log\n'''\n",
	"See [the checklist](references/list.md#pass-%d) and [the almanac](https://almanac.example/frost).\n",
	"Write the result to 'references/pass-%d.md', and then run 'scripts/verify.sh' again.\n",
}

// Skill returns the text of a valid SKILL.md of 2 to 15 KB, the same for the same number.
// It names scripts/verify.sh and references/list.md.
func Skill(name string, number int) string {
	random := rand.New(rand.NewPCG(uint64(number), 0))
	var b strings.Builder
	fmt.Fprintf(&b, "---\nname: %s\ndescription: >-\n  Plans the sowing of one bed and checks the records.\n  Use when asked what to sow next.\n---\n\n", name)
	b.WriteString("# Plan a bed\n\nRun 'scripts/verify.sh' first, and keep [the list](references/list.md) at hand.\n")
	for section := range 10 + random.IntN(60) {
		parts := skillParts
		if random.IntN(12) == 0 {
			parts = skillPaths
		}
		b.WriteString("\n" + strings.ReplaceAll(parts[random.IntN(len(parts))], "%d", fmt.Sprint(section)))
	}
	return strings.ReplaceAll(b.String(), "'", "`")
}
