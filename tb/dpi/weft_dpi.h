/* The golden models of Weft's blocks, at their pins, for C99 and for SystemVerilog's DPI-C.
 * docs/blocks/checkers.md is the manual.
 *
 * Blocks, parameters and ports have the names that they have in the RTL. No call throws, prints or
 * ends the program. A handle may be used by one thread at a time. */
#ifndef WEFT_DPI_H
#define WEFT_DPI_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What each call that returns an int gives. */
enum {
  WEFT_OK = 0,
  WEFT_DIFFERENT = 1,    /* An output of the design is not the model's. */
  WEFT_BAD_STIMULUS = 2, /* An input is X or Z, or breaks the block's contract. */
  WEFT_BAD_CALL = 3      /* An argument is wrong, or memory ran out. */
};

/* Why this thread's last failed call failed. The text lasts until another call fails. */
const char* weft_error(void);

/* A model: you drive its inputs, and read its outputs. */

typedef struct weft_model weft_model;

/* `block` is "weft_mmu", "weft_nic" or "weft_ocs". `parameters` is words with spaces between them:
 * a configuration's name if you like, and then each Name=value, as in "fpga Stations=2". The model
 * is just out of reset, and its inputs are 0. NULL if the call fails. */
weft_model* weft_model_new(const char* block, const char* parameters);
void weft_model_free(weft_model* model);

typedef struct weft_port {
  const char* name;
  int is_input;
  unsigned elements; /* 1, or one for each station, each switch, or each port of each switch. */
  unsigned bits;     /* Of an element: 1 to 64. */
} weft_port;

/* The ports but for clk_i, from index 0, and NULL after the last. They last as the model does. */
const weft_port* weft_model_port(const weft_model* model, unsigned index);

/* Sets an input, which holds until it is set again. link_i[s][i] is element s * Ports + i. */
int weft_model_set(weft_model* model, const char* port, unsigned element, uint64_t value);

/* Reads an output, which depends on no input of this cycle. One with no meaning in this cycle, such
 * as a payload that is not valid, reads as 0. */
int weft_model_get(const weft_model* model, const char* port, unsigned element, uint64_t* value);

/* Gives one rising edge. After WEFT_BAD_STIMULUS every step fails until one with rst_i set. */
int weft_model_step(weft_model* model);

/* A checker: you show it the inputs and the outputs of a design, and it runs a model beside it. */

typedef struct weft_checker weft_checker;

/* 32 bits of four states, as in svLogicVecVal and s_vpi_vecval. With bval clear a bit is aval.
 * With bval set it is Z, or with aval too X. */
typedef struct weft_logic {
  uint32_t aval;
  uint32_t bval;
} weft_logic;

/* Takes what weft_model_new does. The checker waits for a reset. */
weft_checker* weft_checker_new(const char* block, const char* parameters);
void weft_checker_free(weft_checker* checker);

/* Shows `count` words of a whole packed port, from its word `first`. Word 0 has the lowest bits,
 * and bits beyond the port's width are ignored. A value holds until it is shown again. */
int weft_checker_sample(weft_checker* checker, const char* port, unsigned first, unsigned count,
                        const weft_logic* words);

/* Checks the values that the ports had just before a rising edge, and gives that edge. Each port
 * must have been shown. After a failure the checker waits for the next reset, and gives WEFT_OK. */
int weft_checker_step(weft_checker* checker);

/* The cycles in which design and model have agreed, over all resets. */
uint64_t weft_checker_cycles(const weft_checker* checker);

#ifdef __cplusplus
}
#endif

#endif
