#pragma once

/* The architecture, system and processor that figures are taken on. */
const char *describe_machine(void);
