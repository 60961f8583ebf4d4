#pragma once

/* Marks what a shared build exports. The build defines FRUSTA_SHARED for the library and its users. */
#if !defined(FRUSTA_SHARED)
#define FRUSTA_API
#elif !defined(_WIN32)
#define FRUSTA_API __attribute__((visibility("default")))
#elif defined(FRUSTA_BUILDING)
#define FRUSTA_API __declspec(dllexport)
#else
#define FRUSTA_API __declspec(dllimport)
#endif
