# Builds crtheap on Windows with MinGW-w64, CMake and Ninja from PATH. `.\build.ps1 help` lists the commands.
$ErrorActionPreference = 'Stop'

$workflow = Join-Path (Join-Path $PSScriptRoot 'cmake') 'Workflow.cmake'
& cmake -P $workflow '--' @args
exit $LASTEXITCODE
