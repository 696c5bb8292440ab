package transcript

import "testing"

func TestMovingARunsPaths(t *testing.T) {
	unix, windows := Root{dir: "/home/a/shop"}.Mover("${w}"), Root{dir: "/c:/Users/a/shop"}.Mover("${w}")
	for _, c := range [][2]string{
		{unix.Path("/home/a/shop/src/../a.go"), "${w}/a.go"},
		{unix.Path("src/a.go"), "${w}/src/a.go"},
		{unix.Path("/home/a/shop2/a.go"), "/home/a/shop2/a.go"},
		{unix.Path("/home/a/.gemini/antigravity-cli/brain/7/plan.md"), "${artifacts}/plan.md"},
		{unix.Path("/home/a/.gemini/config/hooks.json"), "${home}/.gemini/config/hooks.json"},
		{unix.Text("cp /home/a/shop /home/a/shop/b /home/a/shop2 /old/home/a/shop"), "cp ${w} ${w}/b /home/a/shop2 /old/home/a/shop"},
		{windows.Path(`C:\users\a\Shop\src\a.go`), "${w}/src/a.go"},
		{windows.Text(`cd "C:\Users\a\shop"; ls c:/Users/a/shop/src`), `cd "${w}"; ls ${w}/src`},
		{Root{}.Mover("${w}").Text("ls /"), "ls /"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
