// Package common holds the rules for every kind of file: its place, its encoding, its syntax and its fields.
package common

import "github.com/aglint/aglint/internal/lint"

// Rules lists the family.
var Rules = []*lint.Rule{
	fileUnreadable, fileConflicted, fileOverLimit, fileBOM, fileNotUTF8, fileMisplaced, folderIncomplete,
	jsonSyntax, jsonComment, jsonTrailingComma, yamlSyntax, yamlUnquotedColon, descriptionCut, pathEscaped, frontmatterMissing,
	fieldType, fieldValue, fieldUnknown, fieldMissing, fieldRepeated,
	suppressionInvalid, suppressionUnused,
}
