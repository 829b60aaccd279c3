; Names that PTX forbids are respelt, and never collide with others.
; flags: -mcpu=sm_80
@a.b = addrspace(1) global i32 1
@"a_$_b" = addrspace(1) global i32 2
@"größe" = addrspace(1) global i32 3
@"$L_param0" = addrspace(1) global i32 4
@"1;\0Atrap" = addrspace(1) global i32 5
@0 = private addrspace(1) global i32 6

define i32 @read.one() {
  %x = load i32, ptr addrspace(1) @a.b
  ret i32 %x
}

; ---- expected ----
;
; $ ptx-llc -mcpu=sm_80
; .version 7.0
; .target sm_80
; .address_size 64
; .visible .global .align 4 .u32 a_$_b_1[1] = {1};
; .visible .global .align 4 .u32 a_$_b[1] = {2};
; .visible .global .align 4 .u32 gr_$C3_$B6_$C3_$9Fe[1] = {3};
; .visible .global .align 4 .u32 _$_$L_param0[1] = {4};
; .visible .global .align 4 .u32 _$_1_$3B_$0Atrap[1] = {5};
; .global .align 4 .u32 __unnamed_1[1] = {6};
; .visible .func (.param .b32 $L_result) read_$_one()
; {
;     .reg .b32 %r<2>;
;     ld.global.b32 %r1, [a_$_b_1];
;     st.param.b32 [$L_result], %r1;
;     ret;
; }
