if exists("b:current_syntax") | finish | endif
let b:current_syntax = "isa"

syntax keyword isaDeclaration inst def table operand predicate include
syntax keyword isaDeclaration pattern combine expand upgrade
syntax match isaDeclaration "^\%(ptx\|target\)\>"
syntax keyword isaKeyword asm intrinsic match computes effects requires with priority since strict
syntax keyword isaKeyword if else for in where step let
syntax match isaMarker "\<\%(reg\|imm\|inout\|once\|const\)\ze \+[[:alpha:]_[]"
syntax keyword isaBoolean true false
syntax match isaType "\<\%(\%(v\d\+\)\?\%(i\d\+\|b\?f16\|f32\|f64\|f128\)\|b8\|b128\|ptr\)\>"
syntax match isaNumber "\<\d\w*\%(\.\d\+\)\?"
syntax match isaSplice "\$\*\?\%(\h\w*\|{[^{}]*}\)"
syntax region isaString start=+"+ end=+"+ oneline contains=isaSplice
syntax match isaComment "//.*" contains=@Spell
syntax match isaDoc "///.*" contains=@Spell

highlight default link isaDeclaration Structure
highlight default link isaKeyword Keyword
highlight default link isaMarker StorageClass
highlight default link isaBoolean Boolean
highlight default link isaType Type
highlight default link isaNumber Number
highlight default link isaSplice Identifier
highlight default link isaString String
highlight default link isaComment Comment
highlight default link isaDoc SpecialComment
