/* The golden model from C. It opens a flow of the NIC rate limiter, rings for 2,500 bytes, and
 * prints the grants.
 *   cc golden_model.c $(pkg-config --cflags --libs weft-dpi) */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <weft_dpi.h>

enum { PERIOD_NS = 4 };

static weft_model* model;
static uint32_t now_ns;

static void must(int succeeded) {
  if (!succeeded) {
    fprintf(stderr, "%s\n", weft_error());
    exit(EXIT_FAILURE);
  }
}

static void set(const char* port, uint64_t value) {
  must(weft_model_set(model, port, 0, value) == WEFT_OK);
}

static uint64_t get(const char* port) {
  uint64_t value = 0;
  must(weft_model_get(model, port, 0, &value) == WEFT_OK);
  return value;
}

static void step(void) {
  must(weft_model_step(model) == WEFT_OK);
  now_ns += PERIOD_NS;
  set("time_i", now_ns);
}

static void wait_for(const char* port) {
  while (!get(port)) {
    step();
  }
}

static void write_register(uint32_t offset, uint32_t value) {
  wait_for("csr_awready_o");
  set("csr_awaddr_i", offset);
  set("csr_wdata_i", value);
  set("csr_awvalid_i", 1);
  set("csr_wvalid_i", 1);
  step();
  set("csr_awvalid_i", 0);
  set("csr_wvalid_i", 0);
  wait_for("csr_bvalid_o");
}

int main(void) {
  model = weft_model_new("weft_nic", "Flows=4 Jobs=1 Protocols=1");
  must(model != NULL);
  set("csr_wstrb_i", 0xf);
  set("csr_bready_i", 1);
  set("grant_ready_i", 1);

  write_register(0x034, 1000);       /* packets of 1,000 bytes */
  write_register(0x038, 8 << 22);    /* 8 ns a byte */
  write_register(0x024, 0x80000001); /* open flow 1 */

  set("doorbell_flow_i", 1);
  set("doorbell_bytes_i", 2500);
  set("doorbell_valid_i", 1);
  step();
  set("doorbell_valid_i", 0);

  for (uint64_t sent = 0; sent < 2500; step()) {
    wait_for("grant_valid_o");
    sent += get("grant_bytes_o");
    printf("at %" PRIu32 " ns, flow %" PRIu64 " has sent %" PRIu64 " bytes\n", now_ns,
           get("grant_flow_o"), sent);
  }
  weft_model_free(model);
  return EXIT_SUCCESS;
}
