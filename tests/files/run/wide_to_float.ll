; Integers wider than a register, to and from floats. Each is rounded once.
; flags: -mcpu=sm_35 -O0
; flags: -mcpu=sm_35 -O2
; flags: -mcpu=sm_90 -O0
; flags: -mcpu=sm_90 -O2

; run: u65_to_f32(0) == 0
; run: u65_to_f32(1) == 1
; run: u65_to_f32(0x10000000000000000) == 0x1p64
; run: u65_to_f32(0x1FFFFFFFFFFFFFFFF) == 0x1p65
; run: u65_to_f32(0x10000010000000000) == 0x1p64
; run: u65_to_f32(0x10000010000000001) == 0x1.000002p64
; run: u65_to_f32(0x10000030000000000) == 0x1.000004p64
define float @u65_to_f32(i65 %a) {
  %r = uitofp i65 %a to float
  ret float %r
}

; run: s65_to_f32(0) == 0
; run: s65_to_f32(-3) == -3
; run: s65_to_f32(-0x10000000000000000) == -0x1p64
; run: s65_to_f32(0xFFFFFFFFFFFFFFFF) == 0x1p64
; run: s65_to_f32(-0x8000008000000000) == -0x1p63
; run: s65_to_f32(-0x8000008000000001) == -0x1.000002p63
; run: s65_to_f32(-0x8000018000000000) == -0x1.000004p63
define float @s65_to_f32(i65 %a) {
  %r = sitofp i65 %a to float
  ret float %r
}

; run: u65_to_f64(0) == 0
; run: u65_to_f64(1) == 1
; run: u65_to_f64(0x10000000000000000) == 0x1p64
; run: u65_to_f64(0x1FFFFFFFFFFFFFFFF) == 0x1p65
; run: u65_to_f64(0x10000000000000800) == 0x1p64
; run: u65_to_f64(0x10000000000000801) == 0x1.0000000000001p64
; run: u65_to_f64(0x10000000000001800) == 0x1.0000000000002p64
define double @u65_to_f64(i65 %a) {
  %r = uitofp i65 %a to double
  ret double %r
}

; run: s65_to_f64(0) == 0
; run: s65_to_f64(-3) == -3
; run: s65_to_f64(-0x10000000000000000) == -0x1p64
; run: s65_to_f64(0xFFFFFFFFFFFFFFFF) == 0x1p64
; run: s65_to_f64(-0x8000000000000400) == -0x1p63
; run: s65_to_f64(-0x8000000000000401) == -0x1.0000000000001p63
; run: s65_to_f64(-0x8000000000000C00) == -0x1.0000000000002p63
define double @s65_to_f64(i65 %a) {
  %r = sitofp i65 %a to double
  ret double %r
}

; run: u128_to_f16(0) == 0
; run: u128_to_f16(1) == 1
; run: u128_to_f16(0x10000000000000000) == inf
; run: u128_to_f16(0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF) == inf
; run: u128_to_f16(32784) == 32768
; run: u128_to_f16(32785) == 32800
; run: u128_to_f16(32816) == 32832
define half @u128_to_f16(i128 %a) {
  %r = uitofp i128 %a to half
  ret half %r
}

; run: s128_to_f16(0) == 0
; run: s128_to_f16(-3) == -3
; run: s128_to_f16(-0x80000000000000000000000000000000) == -inf
; run: s128_to_f16(0x7FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF) == inf
; run: s128_to_f16(-32784) == -32768
; run: s128_to_f16(-32785) == -32800
; run: s128_to_f16(-32816) == -32832
define half @s128_to_f16(i128 %a) {
  %r = sitofp i128 %a to half
  ret half %r
}

; run: u128_to_bf16(0) == 0
; run: u128_to_bf16(1) == 1
; run: u128_to_bf16(0x10000000000000000) == 0x1p64
; run: u128_to_bf16(0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF) == inf
; run: u128_to_bf16(0x80800000000000000000000000000000) == 0x1p127
; run: u128_to_bf16(0x80800000000000000000000000000001) == 0x1.02p127
; run: u128_to_bf16(0x81800000000000000000000000000000) == 0x1.04p127
define bfloat @u128_to_bf16(i128 %a) {
  %r = uitofp i128 %a to bfloat
  ret bfloat %r
}

; run: s128_to_bf16(0) == 0
; run: s128_to_bf16(-3) == -3
; run: s128_to_bf16(-0x80000000000000000000000000000000) == -0x1p127
; run: s128_to_bf16(0x7FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF) == 0x1p127
; run: s128_to_bf16(-0x10100000000000000000000000) == -0x1p100
; run: s128_to_bf16(-0x10100000000000000000000001) == -0x1.02p100
; run: s128_to_bf16(-0x10300000000000000000000000) == -0x1.04p100
define bfloat @s128_to_bf16(i128 %a) {
  %r = sitofp i128 %a to bfloat
  ret bfloat %r
}

; run: u128_to_f32(0) == 0
; run: u128_to_f32(1) == 1
; run: u128_to_f32(0x10000000000000000) == 0x1p64
; run: u128_to_f32(0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF) == inf
; run: u128_to_f32(0x80000080000000000000000000000000) == 0x1p127
; run: u128_to_f32(0x80000080000000000000000000000001) == 0x1.000002p127
; run: u128_to_f32(0x80000180000000000000000000000000) == 0x1.000004p127
define float @u128_to_f32(i128 %a) {
  %r = uitofp i128 %a to float
  ret float %r
}

; run: s128_to_f32(0) == 0
; run: s128_to_f32(-3) == -3
; run: s128_to_f32(-0x80000000000000000000000000000000) == -0x1p127
; run: s128_to_f32(0x7FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF) == 0x1p127
; run: s128_to_f32(-0x10000010000000000000000000) == -0x1p100
; run: s128_to_f32(-0x10000010000000000000000001) == -0x1.000002p100
; run: s128_to_f32(-0x10000030000000000000000000) == -0x1.000004p100
define float @s128_to_f32(i128 %a) {
  %r = sitofp i128 %a to float
  ret float %r
}

; run: u128_to_f64(0) == 0
; run: u128_to_f64(1) == 1
; run: u128_to_f64(0x10000000000000000) == 0x1p64
; run: u128_to_f64(0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF) == 0x1p128
; run: u128_to_f64(0x80000000000004000000000000000000) == 0x1p127
; run: u128_to_f64(0x80000000000004000000000000000001) == 0x1.0000000000001p127
; run: u128_to_f64(0x8000000000000C000000000000000000) == 0x1.0000000000002p127
define double @u128_to_f64(i128 %a) {
  %r = uitofp i128 %a to double
  ret double %r
}

; run: s128_to_f64(0) == 0
; run: s128_to_f64(-3) == -3
; run: s128_to_f64(-0x80000000000000000000000000000000) == -0x1p127
; run: s128_to_f64(0x7FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF) == 0x1p127
; run: s128_to_f64(-0x10000000000000800000000000) == -0x1p100
; run: s128_to_f64(-0x10000000000000800000000001) == -0x1.0000000000001p100
; run: s128_to_f64(-0x10000000000001800000000000) == -0x1.0000000000002p100
define double @s128_to_f64(i128 %a) {
  %r = sitofp i128 %a to double
  ret double %r
}

; run: u256_to_f16(0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF) == inf
; run: u256_to_f16(32784) == 32768
; run: u256_to_f16(32785) == 32800
define half @u256_to_f16(i256 %a) {
  %r = uitofp i256 %a to half
  ret half %r
}

; run: s256_to_f16(-0x8000000000000000000000000000000000000000000000000000000000000000) == -inf
; run: s256_to_f16(-32785) == -32800
define half @s256_to_f16(i256 %a) {
  %r = sitofp i256 %a to half
  ret half %r
}

; run: u256_to_bf16(0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF) == inf
; run: u256_to_bf16(0x80800000000000000000000000000000) == 0x1p127
; run: u256_to_bf16(0x80800000000000000000000000000001) == 0x1.02p127
define bfloat @u256_to_bf16(i256 %a) {
  %r = uitofp i256 %a to bfloat
  ret bfloat %r
}

; run: s256_to_bf16(-0x8000000000000000000000000000000000000000000000000000000000000000) == -inf
; run: s256_to_bf16(-0x10100000000000000000000001) == -0x1.02p100
define bfloat @s256_to_bf16(i256 %a) {
  %r = sitofp i256 %a to bfloat
  ret bfloat %r
}

; run: u256_to_f32(0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF) == inf
; run: u256_to_f32(0x80000080000000000000000000000000) == 0x1p127
; run: u256_to_f32(0x80000080000000000000000000000001) == 0x1.000002p127
define float @u256_to_f32(i256 %a) {
  %r = uitofp i256 %a to float
  ret float %r
}

; run: s256_to_f32(-0x8000000000000000000000000000000000000000000000000000000000000000) == -inf
; run: s256_to_f32(-0x10000010000000000000000001) == -0x1.000002p100
define float @s256_to_f32(i256 %a) {
  %r = sitofp i256 %a to float
  ret float %r
}

; run: u256_to_f64(0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF) == 0x1p256
; run: u256_to_f64(0x8000000000000400000000000000000000000000000000000000000000000000) == 0x1p255
; run: u256_to_f64(0x8000000000000400000000000000000000000000000000000000000000000001) == 0x1.0000000000001p255
define double @u256_to_f64(i256 %a) {
  %r = uitofp i256 %a to double
  ret double %r
}

; run: s256_to_f64(-0x8000000000000000000000000000000000000000000000000000000000000000) == -0x1p255
; run: s256_to_f64(-0x10000000000000800000000001) == -0x1.0000000000001p100
define double @s256_to_f64(i256 %a) {
  %r = sitofp i256 %a to double
  ret double %r
}
