package text

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"
)

func TestPositionsAgreeWithCountingAndRoundTrip(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"a", "é", "種", "😀", "\n", "\r\n", "\t", strings.Repeat("ü😀", 60)})
	for seed := range 200 {
		src := strings.Join(rapid.SliceOfN(pieces, 0, 30).Example(seed), "")
		lines := NewLines(src)
		for offset := range src + "." {
			if offset > 0 && src[offset-1] == '\r' {
				continue
			}
			before := src[strings.LastIndexByte(src[:offset], '\n')+1 : offset]
			for unit, column := range map[Unit]int{Bytes: len(before), CodePoints: len([]rune(before)), UTF16: len(utf16.Encode([]rune(before)))} {
				want := Position{strings.Count(src[:offset], "\n"), column}
				if got := lines.Position(offset, unit); got != want || lines.Offset(want, unit) != offset {
					t.Fatalf("%q at %d in unit %d: got %v and back %d, want %v", src, offset, unit, got, lines.Offset(want, unit), want)
				}
			}
		}
	}
}

func TestOffsetClamps(t *testing.T) {
	lines := NewLines("a😀\r\nb")
	for p, want := range map[Position]int{{0, 0}: 0, {0, 2}: 1, {0, 99}: 5, {1, 1}: 8, {7, 0}: 8} {
		if got := lines.Offset(p, UTF16); got != want {
			t.Errorf("%v is at %d, want %d", p, got, want)
		}
	}
}

func TestNearest(t *testing.T) {
	names := []string{"Stop", "PreToolUse", "PostToolUse", "cwd", "cmd"}
	for name, want := range map[string]string{"Stpo": "Stop", "pre_tool_use": "PreToolUse", "PostToolUsed": "PostToolUse", "Start": "", "": "", "cd": ""} {
		if got, unambiguous := Nearest(name, names); got != want || unambiguous != (want != "") {
			t.Errorf("Nearest(%q) = %q, %v; want %q", name, got, unambiguous, want)
		}
	}
	if _, unambiguous := Nearest("cxd", names); unambiguous {
		t.Error("a name that is as near to two candidates is not sure")
	}
}

func TestPrintable(t *testing.T) {
	if got, want := Printable("a\x1b[2J\n\u009b\u202e\xff種"), `a\x1b[2J\n\u009b\u202e\xff種`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got, want := PrintableLines("a\tb\r\nc\rd\n"), "a\tb\r\nc\\rd\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMask(t *testing.T) {
	hides := func(secret string, forms ...string) {
		for _, form := range forms {
			want := strings.Replace(form, "%", strings.Repeat("*", len(secret)), 1)
			if got := Mask(strings.Replace(form, "%", secret, 1)); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		}
	}
	// Only its place gives this one away.
	hides("hunter2hunter2hunter",
		"ghp_%", `"API_KEY": "%"`, `"apiKey":"%"`, "TOKEN=% ./run", "curl -H 'Authorization: Bearer %'", "postgres://u:%@db/x", `["--token", "%"]`,
		"--password %", "https://a.example/?key=%&b=1", `{\"secret\": \"%\"}`, "https://hooks.slack.com/services/%", "password: %", `"X-Api-Key": "%"`,
		"-H 'Authorization: token %' x", `"Authorization: Token %"`, `"Authorization": "Bot %"`, `"API_KEY_PROD": "%"`, `"SECRET_KEY_BASE": "%"`,
		"tokenForWork=%", "\"--token\",\r\n  \"%\",", "- --token\n- %", "\"TOKEN\":\n \"%\"", `"C_TOKEN" "%"`, "curl -u bob:% x", "curl -ubob:% x",
		`"--user", "bob:%"`, "curl --user='bob:%'", "mysql -p% db", "sshpass -p % ssh", "redis-cli -a %", "run --token \\\n  %",
		"curl -sSu bob:% x", "http -a bob:% x", "curl --oauth2-bearer % x", "curl -b % x", "run --pass %", "sqlcmd -P %", "Server=a;Pwd=%;",
		"aws configure set aws_secret_access_key %", "npm config set _authToken %", "https://a.example/b?sv=1&sig=%",
	)
	hides("hunter2", "run --key %", `["--key", "%"]`, "--key=%", "echo % | docker login -u bob --password-stdin", "echo '%' | sudo -S make", "echo -n %|sudo -kS ls | wc",
		`"echo \"%\" | sudo --stdin ls"`, `printf "%" | gh auth login --with-token`, "sudo -S ls <<< %", "docker login --password-stdin <<<'%'", "echo % | sudo chpasswd",
	)
	hides("sunflower", `os.environ["API_KEY"] = "%"`, `os.getenv("API_KEY", "%")`, `os.environ.get('TOKEN', '%') or x`, `process.env.TOKEN || "%"`, "env.TOKEN ?? `%`",
		`getenv("TOKEN") or "%"`, `curl -d "t=${BOT_TOKEN:-%}" x`, `token: str = "%"`, `'password' => '%'`, `{"name": "API_KEY", "value": "%"}`, "“API_KEY”: “%”",
		`"API_KEY": ["%"]`, `"DB_PW": "%"`, "AccountKey=%;", "curl -u %: x", "curl -u :% x", "keytool -storepass %", "zip -P % a.zip",
	)
	hides("12345678", "curl -u bob:% x")
	hides("hun/ter2", "https://bob:%@host.example/a", `"postgres://bob:%@db:5432/x"`, "redis://:%@db")
	hides("two wo|rds", "echo '%' | sudo -S ls")
	hides("Zq26Kx7Lm9Pw3Rt5Vb8N", "./notify %", "https://%@host.example/mcp", "https://a.example/bot123456789:%/send", `"SEEDS": "%"`)
	hides("9f8a7b6c5d4e3f2a1b0c9d8e7f6a5b4c", "./notify %")
	hides("9f8a7b6c-5d4e-4f2a-8b0c-9d8e7f6a5b4c", "https://a.example/mcp/%/sse")
	const commit = "9fceb02d0ae598e95dc970b74767f19372d61af8"
	hides(commit, "https://a.example/hook/%", "https://%@a.example/b.git", "https://a.example/?t=%", "TOKEN=%")
	for _, plain := range []string{
		commit, "https://a.example/b/commit/" + commit, "git+https://a.example/b.git@" + commit, "image@sha256:" + commit + commit[:24],
		"references/sk-learn-v2-pipelines.md", "npm_package_2024_notes.md", `{"pass": true}`, "PWD=/srv/garden", "please set API_KEY first", "sort -nu a.txt",
		"Use Bearer authentication", "sk-learn-style-pipelines-are-fine", `"API_KEY": "${API_KEY}"`, `"key": "branch"`, "max-tokens: 20000", "http://localhost:8080/a@b",
		"Authorization: token $TOKEN", "TOKEN_FILE=secrets/a.txt", "docker run -u 1000:1000 -p 8080:80", "mkdir -p build/out", "ssh://git@host.example/a", "python -u C:/a.py",
		"echo $PASSWORD | sudo -S ls", `printf '%s\n' "$TOKEN" | docker login --password-stdin`, "echo done | sudo tee log", "sort --key 2", "https://a.example/@b/c:d/e@1",
		`os.getenv("TOKEN", "")`, `${TOKEN:-$OTHER}`, `${TOKEN_FILE:-a/token}`, "curl -u $KEY: x", `print("token", name)`,
		"file://C:/a/b@c", "http://[::1]:80/a@b", "OAuth2ToS3V4Signer", "Base64ToUtf8V2Decoder",
		"getUserIdByNameV2", "claude-3-5-sonnet-20241022", "aarch64-unknown-linux-gnu", "9f8a7b6c-5d4e-4f2a-8b0c-9d8e7f6a5b4c", `["token", "other"]`,
	} {
		if got := Mask(plain); got != plain {
			t.Errorf("%s was masked to %s", plain, got)
		}
	}
}

func TestFewRandomKeysPassForNames(t *testing.T) {
	const alphabet, keys = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789", 20_000
	random, names := rand.New(rand.NewPCG(1, 2)), 0
	for range keys {
		key := make([]byte, 20)
		for i := range key {
			key[i] = alphabet[random.IntN(len(alphabet))]
		}
		if isCamelCase(string(key)) {
			names++
		}
	}
	if names > keys/1000 {
		t.Errorf("%d of %d random keys pass for names", names, keys)
	}
}

func TestSecretNames(t *testing.T) {
	for name, want := range map[string]bool{
		"API_KEY_PROD": true, "SECRET_KEY_BASE": true, "apiKeyV2": true, "TOKEN_2": true, "SSH_PASSPHRASE": true,
		"API_KEY_FILE": false, "TOKEN_LIMIT": false, "PUBLIC_KEY_PROD": false, "SECRET_MANAGER_PROJECT": false, "MAX_TOKENS": false,
	} {
		if IsSecretName(name) != want {
			t.Errorf("IsSecretName(%q) is not %v", name, want)
		}
	}
}

func FuzzMaskKeepsPositions(f *testing.F) {
	f.Add("token: 'sécret value'\nBearer abcDEF123456 -----BEGIN PRIVATE KEY-----\n")
	f.Add("echo é | sudo -S a <<< é https://é:é/é@a")
	f.Add(`f("token", "é") ${TOKEN:-é} “token”: “` + strings.Repeat("é", 200))
	f.Fuzz(func(t *testing.T, s string) {
		s = strings.ToValidUTF8(s, "")
		before, after := NewLines(s), NewLines(Mask(s))
		if before.Position(len(s), CodePoints) != after.Position(len(s), CodePoints) {
			t.Errorf("masking %q moved its end", s)
		}
	})
}

func TestShellWord(t *testing.T) {
	for word, want := range map[string]string{"a.sh": "a.sh", "": "''", "$a b": "'$a b'", "it's": `"it's"`, "it's!": `'it'\''s!'`, "a\nb": "'a\nb'"} {
		if got := ShellWord(word); got != want {
			t.Errorf("%q is written %s, want %s", word, got, want)
		}
	}
}
