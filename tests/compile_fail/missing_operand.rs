fn main() {
    ptx_isel::include_isa!("missing_operand.isa");
}
