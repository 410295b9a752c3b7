module com.example.report {
  // For JDBC alone, `requires java.sql` is enough: the driver is found as a service.
  requires io.sluice.engine;
}
