package rules

import "github.com/aglint/aglint/internal/lint"

// commonRules hold for every kind of file. What a mistake leads to comes from the kind's host.Format.
var commonRules = []*lint.Rule{
	fileUnreadable, fileOverLimit, fileBOM, fileNotUTF8, fileMisplaced, folderIncomplete,
	jsonSyntax, jsonComment, jsonTrailingComma, yamlSyntax, yamlUnquotedColon, frontmatterMissing,
	fieldType, fieldValue, fieldUnknown, fieldMissing, fieldRepeated,
	suppressionInvalid, suppressionUnused,
}
