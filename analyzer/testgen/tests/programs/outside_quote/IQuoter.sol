// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

interface IQuoter {
    function quote(uint256 amount) external view returns (uint256);
}
