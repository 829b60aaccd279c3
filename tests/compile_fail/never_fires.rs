fn main() {
    ptx_isel::include_isa!("never_fires.isa");
}
