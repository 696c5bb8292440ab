package text

import (
	"slices"
	"strings"
)

// A password can be any word, so only its place in a command or a URL gives it away.

// passwordFlagAt finds the password in "curl -u bob:PASSWORD", "mysql -pPASSWORD" and their like.
func passwordFlagAt(s string, word Span) (Span, bool) {
	flag := word.In(s)
	if flag[0] != '-' || len(flag) < 2 {
		return Span{}, false
	}
	start, _ := valueStart(s, word)
	if isShort := flag[1] != '-'; isShort && strings.HasSuffix(flag, "u") && strings.HasPrefix(s[word.End:], " ") {
		flag = "-u" // the last of several, as in -sSu
	} else if isShort && len(flag) > 2 { // the value is joined to the flag
		flag, start = flag[:2], word.Start+2
	}
	follows := func(programs ...string) bool {
		return slices.ContainsFunc(programs, func(name string) bool { return strings.Contains(s[max(word.Start-100, 0):word.Start], name) })
	}
	switch {
	case Among(flag, "-u -U --user --proxy-user"), flag == "-a" && follows("http ", "https "):
		if strings.HasPrefix(s[word.End:], " :") { // there is no user
			start = word.End + 1
		}
		return passwordOfLogin(s, valueAt(s, start), follows("curl "))
	case follows(passwordFlags[flag]...):
		value := valueAt(s, start)
		return value, value.Len() >= 4 && strings.IndexByte("$<-", s[value.Start]) < 0 && strings.Trim(value.In(s), "0123456789:.") != "" // not a port
	}
	return Span{}, false
}

// passwordOfLogin finds the secret part of USER:PASSWORD. For curl, a user with an empty password is a key.
func passwordOfLogin(s string, login Span, isCurl bool) (Span, bool) {
	user, password, found := strings.Cut(login.In(s), ":")
	if found && password == "" && isCurl {
		return Span{login.Start, login.End - 1}, len(user) >= 8 && user[0] != '$'
	}
	isIDs := strings.Trim(password, "0123456789") == "" && !isCurl // docker's 1000:1000
	return Span{login.End - len(password), login.End}, len(password) >= 4 && strings.IndexAny(password, `$/\`) != 0 && !isIDs
}

// passwordFlags lists the programs that take a password after each flag.
var passwordFlags = map[string][]string{
	"-p": {"mysql", "mariadb", "mongo", "sshpass", " login", "7z "}, "-P": {"sqlcmd", "mosquitto", "zip "},
	"-a": {"redis-cli"}, "-b": {"curl "}, "-w": {"ldap"},
}

// pipedPasswordAt finds the password in "echo PASSWORD | sudo -S" and "docker login --password-stdin <<< PASSWORD".
func pipedPasswordAt(s string, word Span) (Span, bool) {
	const reach, padding = 200, " \t\"'\\"
	name := word.In(s)
	if !Among(name, "echo printf sudo login passwd chpasswd gpg") {
		return Span{}, false
	}
	rest := run(s[:min(word.End+reach, len(s))], word.End, func(c byte) bool { return c != '\n' }).In(s)
	if command, _, found := strings.Cut(rest, "<<<"); found && readsPassword(name+command) {
		value := valueAt(s, run(s, word.End+len(command)+len("<<<"), func(c byte) bool { return c == ' ' }).End)
		return value, value.Len() > 0 && s[value.Start] != '$'
	}
	end := strings.LastIndexByte(rest, '|')
	for end >= 0 && !readsPassword(rest[end:]) {
		end = strings.LastIndexByte(rest[:end], '|')
	}
	if end < 0 || name != "echo" && name != "printf" {
		return Span{}, false
	}
	printed := strings.TrimLeft(rest[:end], padding)
	for strings.HasPrefix(printed, "-n ") || strings.HasPrefix(printed, "-e ") || strings.HasPrefix(printed, "%s") {
		_, printed, _ = strings.Cut(printed, " ")
		printed = strings.TrimLeft(printed, padding)
	}
	start := word.End + end - len(printed)
	return Span{start, start + len(strings.TrimRight(printed, padding))}, printed != "" && printed[0] != '$'
}

// readsPassword reports whether a command takes a password on its standard input.
func readsPassword(command string) bool {
	has := func(mark string) bool { return strings.Contains(command, mark) }
	_, afterSudo, _ := strings.Cut(command, "sudo ")
	return slices.ContainsFunc([]string{"password-stdin", "token-stdin", "--with-token", "--passphrase-fd", "passwd --stdin", "chpasswd"}, has) ||
		slices.ContainsFunc(strings.Fields(afterSudo), func(flag string) bool { return flag == "--stdin" || flag[0] == '-' && strings.Contains(flag, "S") })
}

// slashedPasswordAt finds a URL's password that holds a "/". It may be a path instead, so it is only hidden, and gives no finding.
func slashedPasswordAt(s string, scheme Span) (Span, bool) {
	if !strings.HasPrefix(s[scheme.End:], "://") {
		return Span{}, false
	}
	const reach = 300
	url := run(s[:min(scheme.End+reach, len(s))], scheme.End+len("://"), func(c byte) bool { return c > ' ' && c != '"' && c != '\'' })
	login := url.In(s)[:max(strings.LastIndexByte(url.In(s), '@'), 0)]
	user, password, _ := strings.Cut(login, ":")
	first, _, hasSlash := strings.Cut(password, "/")
	isPort := first != "" && (len(first) <= len("65535") && strings.Trim(first, "0123456789") == "" || first[0] == '$')
	isDrive := len(user) == 1 && first == ""
	if !hasSlash || isPort || isDrive || strings.ContainsAny(user, "/[") {
		return Span{}, false
	}
	return Span{url.Start + len(user) + len(":"), url.Start + len(login)}, true
}
