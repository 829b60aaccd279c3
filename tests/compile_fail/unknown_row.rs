fn main() {
    ptx_isel::include_isa!("unknown_row.isa");
}
